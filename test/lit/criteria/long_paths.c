// Paths that span several steps belong to one call, whatever is called between.
// RUN: env CRITERION=prime-path measure %s 'graphs covered open' | FileCheck %s --check-prefix PRIME --match-full-lines
// RUN: env CRITERION=length-3 measure %s covered | FileCheck %s --check-prefix THREE --match-full-lines

// The outer call takes the first arm and not the second, and the inner one the
// reverse. No call takes both, or neither.
// PRIME: arms: 0(first)>1,2 1>2 2(second)>3,4 3>4 4. | 0-1-2-4 0-2-3-4 | 0-1-2-3-4 0-2-4
// THREE: arms: 0-1-2-4 0-2-3-4
volatile int sink;
void rest(void) {}
int arms(int first, int second) {
  if (first)
    arms(0, 1);
  if (second)
    rest();
  return sink;
}

// One turn runs the cycle from its head, but not from its body.
// PRIME: turns: 0>1 1(i < n)>2,3 2>1 3. | 0-1-2 1-2-1 2-1-3 | 0-1-3 2-1-2
// THREE: turns: 0-1-2-1 1-2-1-3
int turns(int n) {
  for (int i = 0; i < n; i++)
    rest();
  return n;
}

int main(void) { return arms(1, 0) + turns(1) - 1; }
