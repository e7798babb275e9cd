// What each processor's assembly file defines, and what that calls.

#pragma once

#define COVPATH_STUB_COUNT 1024
#define COVPATH_STUB_SIZE 16

#ifdef __ASSEMBLER__

// clang-format off
.macro done name
  .cfi_endproc
  .size \name, . - \name
.endm
// clang-format on

#else

extern "C" {

/// Calls `covpathRecord`, and keeps the registers that a probe relies on. The
/// runtime is built without vector registers and calls nothing outside itself
/// from there, so only general ones need saving.
void covpathTrampoline();

/// Takes the trampoline's place while a mutant is on trial. It counts down what
/// `covpathStepsLeft` points to, and calls `covpathKillProcess` below zero.
/// Threads may lose a count, which a limit can bear.
void covpathCountStep();

/// cmocka tells a setup function nothing of which test it is for. So test N
/// gets stub N, which calls `covpathSetUp` with N as its second argument.
extern char covpathSetUpStubs[];
}

#endif
