#include <assert.h>
int atoi(const char *);

int grade(int n) {
  assert(n >= 0);
  if (n > 50 && n > 10)
    return 2;
  if (n == 7) // LCOV_EXCL_BR_LINE
    return 1;
  if (n == 8)
    return 3; // LCOV_EXCL_LINE
  return 0;
}

int unused(int n) { return n ? atoi("1") : atoi("2"); }

int main(int count, char **words) { return grade(atoi(words[1])) > 5; }
