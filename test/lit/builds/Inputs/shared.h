static inline int clamp(int value) {
  if (value > 9)
    return 9;
  return value;
}
__attribute__((visibility("default"))) int scale(int value);
