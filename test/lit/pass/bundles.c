// Probes that inlining puts side by side become one, and the trace is the same.
// RUN: env CRITERION=edge-pair measure %s 'covered lines calls' | FileCheck %s
// RUN: %cc -O2 -S -emit-llvm %s -o - | llvm-extract -S --func=chain | grep -c 'call.*@covpath.record' | grep -x 1
//
// None is put off past an access that may fault.
// RUN: env STATUS=139 measure %s lines -DCRASH | FileCheck %s --check-prefix=CRASH

// CHECK: complete: True
// CHECK-NEXT: t0 main
// CHECK-NEXT: t0 .chain 0
// CHECK-NEXT: t0 ..twice 0
// CHECK-NEXT: t0 ...next 0
// CHECK-NEXT: t0 ...next 0
// CHECK-NEXT: t0 .choose 0-1-3
// CHECK-NEXT: t0 ..next 0
// CHECK-NEXT: t0 ..next 0
// CHECK-NEXT: t0 .choose 0-2-3
// CHECK-NEXT: t0 ..twice 0
// CHECK-NEXT: t0 ...next 0
// CHECK-NEXT: t0 ...next 0
// CHECK-NEXT: t0 ..next 0

volatile int input = 1;
int *volatile nowhere;

static int next(int n) { return n + 1; }
static int twice(int n) { return next(next(n)); }
__attribute__((noinline)) int chain(int n) { return twice(n); }
__attribute__((noinline)) int choose(int n) {
  if (n)
    n = next(n);
  else
    n = twice(n);
  return next(n);
}

// CRASH: before: {{.*}}[[@LINE+1]]+
static int before(int n) { return n * 3; }
__attribute__((noinline)) int crash(int *cell, int n) {
  *cell = before(n);
  return next(n);
}

int main(void) {
  int sum = chain(input);
  sum += choose(input);
  sum += choose(!input);
#ifdef CRASH
  sum += crash(nowhere, input);
#endif
  return sum != 9;
}
