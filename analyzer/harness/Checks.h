// Catches the undefined arithmetic that the IR still shows.

#ifndef COVPATH_HARNESS_CHECKS_H
#define COVPATH_HARNESS_CHECKS_H

#include "llvm/IR/Instruction.h"

namespace covpath::harness {

/// Puts a check in front of the instruction, if it needs one. These stand in
/// for UBSan, which needs the source, and stop a call far more cheaply.
void addCheck(llvm::Instruction &instruction);

} // namespace covpath::harness

#endif
