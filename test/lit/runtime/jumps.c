// After `longjmp` and `swapcontext`, each step joins the call that ran it.
// RUN: env CRITERION=edge-pair measure %s 'graphs covered calls' | %exactly
#include <setjmp.h>
#include <ucontext.h>
volatile int sink;
jmp_buf buffer;
ucontext_t scheduler, contexts[2];
char stacks[2][65536];

void descend(int depth) {
  if (depth == 0)
    longjmp(buffer, 1);
  descend(depth - 1);
  sink++;
}
int land(int a) {
  if (a)
    sink++;
  if (setjmp(buffer))
    return 1;
  if (a)
    sink--;
  descend(1);
  return 0;
}
void task(int which) {
  if (which)
    sink++;
  swapcontext(&contexts[which], &scheduler);
  if (which)
    sink--;
}
void prepare(int which) {
  getcontext(&contexts[which]);
  contexts[which].uc_stack = (stack_t){stacks[which], 0, sizeof stacks[0]};
  contexts[which].uc_link = &scheduler;
  makecontext(&contexts[which], (void (*)(void))task, 1, which);
}

int main(void) {
  land(1);
  prepare(0), prepare(1);
  for (int turn = 0; turn < 4; turn++)
    swapcontext(&scheduler, &contexts[turn % 2]);
  return 0;
}

// CHECK: descend: 0(depth == 0)>1,2 1. 2. | 0-1 0-2
// CHECK-NEXT: land: 0(a)>1,2 1>2 2(setjmp(buffer))>3,4 3. 4(a)>5,6 5>6 6. | 0-1-2 1-2-3 1-2-4 2-4-5 4-5-6
// CHECK-NEXT: task: 0(which)>1,2 1>2 2(which)>3,4 3. 4. | 0-1-2 0-2-4 1-2-3
// CHECK-NEXT: prepare: 0. | 0
// CHECK-NEXT: main: 0>1 1(turn < 4)>2,3 2>1 3. | 0-1-2 1-2-1 2-1-2 2-1-3
// CHECK-NEXT: complete: True
// CHECK-NEXT: t0 main 0-1-2-1-2-1-2-1-2-1-3
// CHECK-NEXT: t0 .land 0-1-2-4-5-6
// CHECK-NEXT: t0 ..descend 0-2
// CHECK-NEXT: t0 ...descend 0-1
// CHECK-NEXT: t0 .land 2-3 resumed
// CHECK-NEXT: t0 .prepare 0
// CHECK-NEXT: t0 .prepare 0
// CHECK-NEXT: t0 .task 0-2-4
// CHECK-NEXT: t0 .task 0-1-2-3
