// Under an emulator too, a forked child does not write into its parent's trace.
// UNSUPPORTED: emulated
// RUN: cp %s code.c && %cc code.c -o code
// RUN: COVPATH_TEST=run COVPATH_DIR=native ./code && COVPATH_TEST=run COVPATH_DIR=emulated qemu-%processor ./code
// RUN: diff <(%json --dir native | show.py covered facts) <(%json --dir emulated | show.py covered facts)
// RUN: ls emulated/traces | count 2

#include <sys/wait.h>
#include <unistd.h>

int sink;
void work(int isChild) {
  if (isChild)
    sink = 1;
  else
    sink = 2;
}

int main(void) {
  work(0);
  if (fork() == 0)
    return work(1), 0;
  wait(0);
  work(0);
}
