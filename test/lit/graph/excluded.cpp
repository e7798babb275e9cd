// Failed assertions, unreachable code and marked lines are excluded.
// RUN: measure %s 'graphs open' | %exactly
#include <cassert>
int sink;
enum Colour { Red, Green };

int asserts(int a, int b) {
  assert(a > 0 && b > 0 && "both are positive");
  return a;
}
int unreachable(int a) {
  if (a < 0)
    __builtin_unreachable();
  return a;
}
int falls_off(Colour colour) {
  switch (colour) {
  case Red:
    return 1;
  case Green:
    return 2;
  }
}
int traps(int a) {
  if (a < 0)
    __builtin_trap();
  return a;
}
int line(int a) {
  if (a < 0)
    return -1; // LCOV_EXCL_LINE
  return a;
}
int region(int a) {
  // GCOVR_EXCL_START
  if (a < 0) {
    sink++;
    return -1;
  }
  if (a > 9) // GCOVR_EXCL_STOP
    return 9;
  return a;
}
int branches(int a) {
  if (a < 0) // GCOV_EXCL_BR_LINE
    sink++;
  // LCOV_EXCL_BR_START
  if (a > 9)
    return 9;
  // LCOV_EXCL_BR_STOP
  return a;
}

int main() {
  asserts(1, 1), unreachable(1), falls_off(Red), falls_off(Green), traps(1);
  line(1), region(1), branches(1);
  return 0;
}

// CHECK: asserts(int, int): 0(a > 0)>1,2 1(b > 0)>3,2 2. 3. | complete; excluded 0-2 1-2
// CHECK-NEXT: unreachable(int): 0(a < 0)>1,2 1. 2. | complete; excluded 0-1
// CHECK-NEXT: falls_off(Colour): 0(colour)>1[case Red],2[case Green],3[default] 1. 2. 3. | complete; excluded 0-3
// CHECK-NEXT: traps(int): 0(a < 0)>1,2 1. 2. | 0-1
// CHECK-NEXT: line(int): 0(a < 0)>1,2 1. 2. | complete; excluded 0-1
// CHECK-NEXT: region(int): 0(a < 0)>1,2 1. 2(a > 9)>3,4 3. 4. | 2-3; excluded 0-1
// CHECK-NEXT: branches(int): 0(a < 0)>1,2 1>2 2(a > 9)>3,4 3. 4. | 1-2; excluded 0-1 2-3
// CHECK-NEXT: main: 0. | complete
