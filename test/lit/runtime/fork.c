// Parent and child each keep their own paths, in one test.
// RUN: env CRITERION=edge-pair measure %s 'tests graphs covered calls' | %exactly
#define _GNU_SOURCE
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
volatile int sink;

void with_fork(int a, int raw) {
  if (a)
    sink++;
  if ((raw ? syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork()) == 0)
    _exit(0);
  wait(0);
}
void with_vfork(int a) {
  if (a)
    sink++;
  if (vfork() == 0) {
    if (sink)
      sink++;
    _exit(0);
  }
  wait(0);
}

int main(void) {
  with_fork(0, 0);
  with_fork(1, 1);
  with_vfork(1);
  return 0;
}

// CHECK: test "run" of program: 15
// CHECK-NEXT: with_fork: 0(a)>1,2 1>2 2(raw)>3,4 3>5 4>5 5((raw ? syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork()) == 0)>6,7 6. 7. | 0-1-2 0-2-4 1-2-3 2-3-5 2-4-5 3-5-6 3-5-7 4-5-6 4-5-7
// CHECK-NEXT: with_vfork: 0(a)>1,2 1>2 2(vfork() == 0)>3,4 3(sink)>5,6 4. 5>6 6. | 0-1-2 1-2-3 1-2-4 2-3-5 3-5-6
// CHECK-NEXT: main: 0. | 0
// CHECK-NEXT: complete: True
// CHECK-NEXT: t0 main 0
// CHECK-NEXT: t0 .with_fork 0-2-4-5-7
// CHECK-NEXT: t0 .with_fork 0-1-2-3-5-7
// CHECK-NEXT: t0 .with_vfork 0-1-2-3-5-6
// CHECK-NEXT: t0 .with_vfork 2-4 resumed
// CHECK-NEXT: t1 with_fork 4-5-6 resumed
// CHECK-NEXT: t2 with_fork 3-5-6 resumed

// Under QEMU, the child of `vfork` is a thread of its own; see emulated.c.
// UNSUPPORTED: emulated
