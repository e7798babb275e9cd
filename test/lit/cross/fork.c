// Under qemu-user, parent and child each keep their paths after a `fork`.
// RUN: %clang $(covpath flags --target aarch64-linux-gnu) %s -o program
// RUN: qemu-aarch64 -L /usr/aarch64-linux-gnu ./program
// RUN: %json | show.py facts open >shown
// RUN: grep -x 'exact: True' shown && grep -x 'split: complete' shown
#include <sys/wait.h>
#include <unistd.h>
volatile int sink;

void split(void) {
  if (fork() == 0) {
    sink++;
    _exit(0);
  }
  wait(0);
}
int main(void) { return split(), 0; }
