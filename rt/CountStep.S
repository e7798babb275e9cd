// Takes the place of the recorder while a mutant is on trial. See Mutants.h.
//
// Only r11 changes. Threads may lose a count, which a limit can bear.

#include <cet.h>
#include <sys/syscall.h>

#define SIGKILL 9

  .text
  .globl covpathCountStep
  .hidden covpathCountStep
  .hidden covpathStepsLeft
  .type covpathCountStep, @function
covpathCountStep:
  .cfi_startproc
  _CET_ENDBR
  mov covpathStepsLeft(%rip), %r11
  decq (%r11)
  js 1f
  ret
1:
  mov $SYS_getpid, %eax
  syscall
  mov %eax, %edi
  mov $SIGKILL, %esi
  mov $SYS_kill, %eax
  syscall
  ud2
  .cfi_endproc
  .size covpathCountStep, . - covpathCountStep

  .section .note.GNU-stack, "", @progbits
