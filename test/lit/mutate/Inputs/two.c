int half(int n) { return n / 2; }

int positive(int n) {
  if (n > 0)
    return 1;
  return 0;
}
