// Says in IR whether a changed value makes any difference to what follows.
//
// It looks at a region: the code after the value, as far as that has no cycle
// and no other way in. The region is computed twice, once with each value. The
// two runs agree if they reach the same effects, loads and exits with the same
// operands. Then the function goes on from the same state in both.

#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/IRBuilder.h"

namespace covpath::prove {

using InstructionSet = llvm::DenseSet<const llvm::Instruction *>;

/// `marker` selects its false operand, which is the original value; its true
/// one is the changed value. The result is an `i1` that the builder computes.
/// The function's locals must be in SSA form. Other `markers` count as their
/// false operands, and `added` instructions as no part of the function.
llvm::Value *emitDivergence(llvm::IRBuilderBase &builder,
                            llvm::SelectInst &marker,
                            const InstructionSet &markers,
                            const InstructionSet &added);

} // namespace covpath::prove
