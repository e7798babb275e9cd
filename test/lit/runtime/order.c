// The first million steps keep their order; COVPATH_ORDER=full keeps all. What
// is new after that still counts.
// RUN: %cc -O2 %s -o program
// RUN: COVPATH_TEST=short ./program 990000
// RUN: COVPATH_TEST=long ./program 3000000
// RUN: COVPATH_TEST=full COVPATH_ORDER=full ./program 3000000
// RUN: for test in short long full; do \
// RUN:   covpath trace --test $test --format json 2>&1 >trace.json | sed 1d; \
// RUN:   python3 -c 'import json; t = json.load(open("trace.json")); \
// RUN:     print(t["complete"], t["calls"][0]["path"].count(2))'; \
// RUN:   %json --test $test | show.py open; \
// RUN: done | %exactly
// CHECK: True 990000
// CHECK-NEXT: main: 0-1-3
// CHECK-NEXT: covpath: the order of some steps was not kept{{.*}}COVPATH_ORDER=full{{.*}}
// CHECK-NEXT: False 100{{[0-9][0-9][0-9][0-9]}}
// CHECK-NEXT: main: 0-1-3
// CHECK-NEXT: True 3000000
// CHECK-NEXT: main: 0-1-3
// RUN: COVPATH_ORDER=ful ./program 1 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: covpath: warning: ignoring COVPATH_ORDER=ful; its only value is 'full'
#include <stdlib.h>
volatile int sink;

int main(int argc, char **argv) {
  for (int i = atoi(argv[1]); i > 0; i--)
    sink++;
  return 0;
}
