// A set-user-ID program ignores the variables and records nothing. The kernel
// marks one with AT_SECURE, which this program fakes, since making a real one
// takes privileges.
// RUN: %cc %s -o program
// RUN: COVPATH_DIR=chosen COVPATH_TEST=t exits 0 ./program | %exactly
// CHECK: covpath: warning: a program with raised privileges records nothing
// RUN: not test -e chosen && not test -e covpath-out
#include <elf.h>

static void fake(int argc, char **argv, char **environment) {
  while (*environment++)
    ;
  for (Elf64_auxv_t *entry = (void *)environment; entry->a_type; entry++)
    if (entry->a_type == AT_SECURE)
      entry->a_un.a_val = 1;
}
__attribute__((section(".preinit_array"), used)) static void *hook = fake;

int main(void) { return 0; }
