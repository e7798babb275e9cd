// RUN: cp %s reasons.c && %cc -w -c reasons.c
// RUN: covpath prove --binary reasons.o --root . | %exactly

void reach(void), other(void);
void flag(int a) {
  int failed = 0;
  if (a < 0)
    failed = 1;
  if (failed)
    reach();
}
void spare(int a, int b, int c) {
  if (a < 5 || b || c > a)
    return;
  if (a > 3)
    return;
  while (b)
    other();
}
int masked(unsigned a) {
  switch (a & 1) {
  case 0: return 4;
  case 1: return 5;
  }
  return 6;
}
void counted(int n) {
  int i = 0;
  do
    other();
  while (++i < n);
  if (i < 0)
    reach();
}

