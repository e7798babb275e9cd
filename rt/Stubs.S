// cmocka tells a setup function nothing of which test it is for. So each test
// gets a function of its own, which passes its number on.

#include "Stubs.h"

#include <cet.h>

  .text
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
