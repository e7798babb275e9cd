// Catches the undefined arithmetic that the IR still shows.

#pragma once

#include "llvm/IR/Instruction.h"

namespace covpath::testgen {

/// Puts a check in front of the instruction, if it needs one. These stand in
/// for UBSan, which needs the source, and stop a call far more cheaply.
void addCheck(llvm::Instruction &instruction);

} // namespace covpath::testgen
