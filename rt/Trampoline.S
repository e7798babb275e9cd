// Calls covpathRecord with LLVM's preserve_all convention: only r11 changes.
//
// The runtime is built without vector registers and calls nothing outside
// itself from there, so saving the general ones is enough. The attribute
// no_caller_saved_registers would not do: clang lets it change the arguments.

#include <cet.h>

  .text
  .globl covpathTrampoline
  .hidden covpathTrampoline
  .type covpathTrampoline, @function
covpathTrampoline:
  .cfi_startproc
  _CET_ENDBR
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
  .cfi_endproc
  .size covpathTrampoline, . - covpathTrampoline

  .section .note.GNU-stack, "", @progbits
