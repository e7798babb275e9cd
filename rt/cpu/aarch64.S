// The entries of Entries.h for AArch64. Beyond what a C function keeps, the
// first two keep x9 to x15 and all vector registers.
//
// The instructions for branch protection do nothing on a processor without it.

#include "Entries.h"

.macro entry name
  .globl \name
  .hidden \name
  .type \name, %function
  .balign 16
\name:
  .cfi_startproc
  bti c
.endm

  .text

entry covpathTrampoline
  paciasp
  .cfi_negate_ra_state
  stp x29, x30, [sp, #-80]!
  .cfi_def_cfa_offset 80
  .cfi_offset x29, -80
  .cfi_offset x30, -72
  mov x29, sp
  stp x9, x10, [sp, #16]
  stp x11, x12, [sp, #32]
  stp x13, x14, [sp, #48]
  str x15, [sp, #64]
  bl covpathRecord
  ldp x9, x10, [sp, #16]
  ldp x11, x12, [sp, #32]
  ldp x13, x14, [sp, #48]
  ldr x15, [sp, #64]
  ldp x29, x30, [sp], #80
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  autiasp
  .cfi_negate_ra_state
  ret
done covpathTrampoline

entry covpathCountStep
  .hidden covpathStepsLeft
  adrp x16, covpathStepsLeft
  ldr x16, [x16, :lo12:covpathStepsLeft]
  ldr x17, [x16]
  subs x17, x17, #1
  str x17, [x16]
  b.mi 1f
  ret
1:
  b covpathKillProcess
done covpathCountStep

  .globl covpathSetUpStubs
  .hidden covpathSetUpStubs
  .balign COVPATH_STUB_SIZE
covpathSetUpStubs:
  .set number, 0
  .rept COVPATH_STUB_COUNT
  bti c
  mov w1, #number
  b covpathSetUp
  .balign COVPATH_STUB_SIZE
  .set number, number + 1
  .endr

// A program is protected only if each of its objects has this note.
  .section .note.gnu.property, "a"
  .balign 8
  .long 4, 16, 5 // The sizes of the name and the rest; NT_GNU_PROPERTY_TYPE_0.
  .asciz "GNU"
  .long 0xc0000000, 4, 3, 0 // GNU_PROPERTY_AARCH64_FEATURE_1_AND: BTI and PAC.

  .section .note.GNU-stack, "", %progbits
