// Long paths and def-use pairs are proved infeasible, with their reasons.
// RUN: %cc -c %s -o object.o
// RUN: covpath prove --binary object.o --function far --criterion prime-path | FileCheck %s --check-prefix FAR
// RUN: covpath prove --binary object.o --criterion def-use | FileCheck %s --check-prefix PAIR
// RUN: covpath report --binary object.o --criterion def-use --function again --format json | show.py pairs | FileCheck %s --check-prefix AGAIN
void work(void);

// No edge pair shows this conflict.
// FAR: proofs.c:[[@LINE+4]]: `n > 5` is true, then `noise` is true (line {{.*}}), then `n < 3` is true
// FAR-NEXT: because on this path, `n > 5` is true (line [[@LINE+3]]), so `n < 3` (line {{.*}}) is false
// FAR: Proved 2 of 8 uncovered prime-path requirements infeasible
void far(int n, int noise) {
  if (n > 5)
    work();
  if (noise)
    work();
  if (n < 3)
    work();
}

// PAIR: proofs.c:[[@LINE+4]]: `value` is set at column 7, then used at line [[@LINE+8]], column 12
// PAIR-NEXT: because `ready` is false (line [[@LINE+4]]), so `ready` (line [[@LINE+6]]) is false
// PAIR: Proved 1 of {{.*}} uncovered def-use requirements infeasible
int guarded(int ready) {
  int value = 0;
  if (ready)
    value = 1;
  if (ready)
    return value;
  return 2;
}

// The shortest way from the first definition to the use is infeasible, but one
// round the loop is not.
// AGAIN: value:[[@LINE+2]]>[[@LINE+5]]-
int again(void) {
  int value = 0;
  for (int turn = 0; turn < 9; turn++)
    if (turn == 7)
      return value;
  return 1;
}
