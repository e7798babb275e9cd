// Under an emulator too, a forked child does not write into its parent's trace.
// UNSUPPORTED: emulated
// RUN: cp %s code.c && %cc code.c -o code
// RUN: COVPATH_TEST=run COVPATH_DIR=native ./code && COVPATH_TEST=run COVPATH_DIR=emulated qemu-%processor ./code
// RUN: diff <(%json --dir native | show.py covered facts) <(%json --dir emulated | show.py covered facts)
// RUN: ls emulated/traces | count 4

#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

int sink;
void work(int who) {
  switch (who) {
  case 1:
    sink += 1;
    break;
  case 2:
    sink += 2;
    break;
  case 3:
    sink += 3;
    break;
  default:
    sink = 0;
  }
}

int main(void) {
  work(0);
  if (fork() == 0)
    return work(1), 0;
  wait(0);
  if (vfork() == 0)
    work(2), _exit(0);
  wait(0);
  if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0)
    work(3), _exit(0);
  wait(0);
  work(0);
}
