/* The code under test: three edge pairs, one for each sign. */
int sign(int n) {
  if (n < 0)
    return -1;
  if (n == 0)
    return 0;
  return 1;
}
