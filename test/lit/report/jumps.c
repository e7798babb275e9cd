// A bare `return`, `goto`, `break` or `continue` is a line like any other.
//
// RUN: for level in -O0 -O2; do rm -rf covpath-out; %cc $level %s -o jumps; ./jumps; \
// RUN:   %json --function 'jump*' | show.py lines | %exactly; done
// RUN: covpath report --no-prove --format lcov | grep -x 'DA:15,0'
// RUN: covpath graph --no-prove jumps | grep -F 'line 15, exit'

#include <stdlib.h>

volatile int sink;

// CHECK: jumps: 14+ 15- 16+ 17+ 18+ 19+ 20- 21+ 22+ 25+
void jumps(int *p) {
  if (!p)
    return;
  for (int i = 0; i < 9; ++i) {
    if (i == 1)
      continue;
    if (i == *p)
      goto out;
    if (i == 3)
      break;
  }
out:
  sink = 1;
}

// Both cases are one edge, so no trace tells which `break` ran.
// CHECK: jumps_alike: 31+ 37- 38- 40+
void jumps_alike(int n) {
  switch (n) {
  case 1:
    break;
  case 2:
    break;
  default:
    sink = 2;
    break;
  }
  sink = 3;
}

void stop(void) { exit(0); }

// CHECK: jumps_late: 47+ 48+ 49- 51-
void jumps_late(void) {
  for (; !sink || sink;) {
    stop();
    break;
  }
  sink = 4;
}

int main(void) {
  int n = 7;
  jumps(&n);
  jumps_alike(1);
  jumps_late();
}
