// A child of `clone` that shares its parent's memory and TLS harms neither.
// QEMU makes only threads and forks.
// UNSUPPORTED: emulated
// RUN: %cc -O2 %s -o program
// RUN: for turn in $(seq 10); do ./program; done
// RUN: %json --function work | show.py facts open | FileCheck %s
// CHECK: exact: True
// CHECK: work: 0-1-3{{$}}
#define _GNU_SOURCE
#include <sched.h>
#include <sys/wait.h>
char stack[65536];

int work(void *unused) {
  for (volatile int i = 0; i < 100000;)
    i++;
  return 0;
}
int main(void) {
  int status = 1;
  clone(work, stack + sizeof stack, CLONE_VM | SIGCHLD, 0);
  work(0);
  wait(&status);
  return status;
}
