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
static void die(void) { __builtin_abort(); }
int stuck(int a) {
  die();
  if (a)
    return 1;
  return 2;
}
void terse(int a) {
  int failed = 0;
  if (a < 0) failed = 1;
  if (!failed) return;
  other();
}

// CHECK: Infeasible in flag
// CHECK: reasons.c:7: `a < 0` is false, then `failed` is true (line 9)
// CHECK: because line 6 sets `failed = 0` and `a < 0` is false (line 7), so `failed` (line 9) is false
// CHECK: reasons.c:7: `a < 0` is true, then `failed` is false (line 9)
// CHECK: because line 8 sets `failed = 1`, so `failed` (line 9) is true
// CHECK: Dead code in spare
// CHECK: reasons.c:17: `b` is false
// CHECK: because `a < 5` is false (line 13), so `a > 3` (line 15) is true
// CHECK: reasons.c:17: line 17 runs
// CHECK: because `a < 5` is false (line 13), so `a > 3` (line 15) is true
// CHECK: reasons.c:18: `b` is true
// CHECK: because `b` is false (line 13), so `b` (line 17) is false
// CHECK: Dead code in masked
// CHECK: reasons.c:25: `a & 1` takes the default
// CHECK: because `a & 1` (line 21) never takes the default
// CHECK: Dead code in counted
// CHECK: reasons.c:33: `i < 0` is true
// CHECK: because `++i < n` is false (line 31), so `i < 0` (line 32) is false
// CHECK: Dead code in stuck
// CHECK: reasons.c:39: `a` is true
// CHECK: because the code from line 37 does not run to its end
// CHECK: reasons.c:40: `a` is false
// CHECK: because the code from line 37 does not run to its end
// CHECK: Infeasible in terse
// CHECK: reasons.c:44: `a < 0` is false, then `!failed` is false (line 45)
// CHECK: because line 43 sets `failed = 0` and `a < 0` is false (line 44), so `!failed` (line 45) is true
// CHECK: reasons.c:44: `a < 0` is true, then `!failed` is true (line 45)
// CHECK: because line 44 sets `failed = 1` and `a < 0` is true (line 44), so `!failed` (line 45) is false
// CHECK: Proved 14 of 34 uncovered edge-pair requirements infeasible
