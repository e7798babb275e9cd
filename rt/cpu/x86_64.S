// The entries of Entries.h for x86-64. The first two change only r11.

#include "Entries.h"

#include <cet.h>

.macro entry name
  .globl \name
  .hidden \name
  .type \name, @function
\name:
  .cfi_startproc
  _CET_ENDBR
.endm

  .text

// The attribute no_caller_saved_registers would not do: clang lets it change
// the arguments.
entry covpathTrampoline
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10
  push %\register
  .endr
  and $-16, %rsp
  call covpathRecord
  lea -64(%rbp), %rsp
  .irp register, r10, r9, r8, rdi, rsi, rdx, rcx, rax
  pop %\register
  .endr
  pop %rbp
  .cfi_def_cfa %rsp, 8
  ret
done covpathTrampoline

entry covpathCountStep
  .hidden covpathStepsLeft
  mov covpathStepsLeft(%rip), %r11
  decq (%r11)
  js 1f
  ret
1:
  and $-16, %rsp
  call covpathKillProcess
done covpathCountStep

  .globl covpathSetUpStubs
  .hidden covpathSetUpStubs
  .balign COVPATH_STUB_SIZE
covpathSetUpStubs:
  .set number, 0
  .rept COVPATH_STUB_COUNT
  _CET_ENDBR
  mov $number, %esi
  jmp covpathSetUp
  .balign COVPATH_STUB_SIZE
  .set number, number + 1
  .endr

  .section .note.GNU-stack, "", @progbits
