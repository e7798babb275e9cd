// RUN: git init -q . && mkdir tests && cp %s code.c
// RUN: echo 'void all(void); int main(void) { all(); }' >tests/main.c
// RUN: for level in -O0 -O2; do covpath clean; %mutating_cc $level code.c tests/main.c -o program; \
// RUN:   covpath run -- ./program; %mutants --exclude tests | show.py mutants >list; \
// RUN:   grep equivalent list | %exactly; done
// RUN: %mutants --no-prove | show.py mutants | not grep equivalent

// The tests check nothing, so only the prover keeps a mutant from this list.

int larger(int a, int b) { return a > b ? a : b; }

void capped(int *out, unsigned char n) {
  int spare = 1;
  if (n > 255)
    *out = 0;
}

// Each of these changes an effect, a later turn of the loop, or a crash.
void effect(int a, int b, int *out) {
  if (a > b)
    *out = b;
}

unsigned total(unsigned n) {
  unsigned sum = n;
  for (unsigned i = 0; i < n; ++i)
    sum ^= i;
  return sum;
}

void reads(int *p) {
  int value;
  if (p)
    value = *p;
}

// LCOV_EXCL_START
void all(void) {
  int out = 0;
  larger(1, 1), capped(&out, 1), effect(1, 1, &out), total(3), reads(&out);
}
// LCOV_EXCL_STOP

// CHECK: 10: `a > b` became `a >= b`: equivalent, where the two differ, the function still goes on to do the same
// CHECK: 13: `spare = 1` became `spare = 2`: equivalent, the value is never used
// CHECK: 13: `spare = 1` became `spare = 0`: equivalent, the value is never used
// CHECK: 14: `n > 255` became always false: equivalent, the conditions before it leave no case in which the two differ
// CHECK: 14: `n > 255` became `n > 256`: equivalent, the conditions before it leave no case in which the two differ
// CHECK: 15: `*out = 0` was removed: equivalent, no input can reach it
// CHECK: 15: `*out = 0` became `*out = 1`: equivalent, no input can reach it
// CHECK: 15: `*out = 0` became `*out = -1`: equivalent, no input can reach it
// CHECK: 26: `i < n` became `i != n`: equivalent, the conditions before it leave no case in which the two differ
