// Rewrites a function of a map's bitcode into the form that the prover reads.
//
// It uses none of LLVM's simplifications, which assume that undefined behaviour
// does not happen.

#pragma once

#include "ir/Functions.h"
#include "llvm/IR/InstrTypes.h"

namespace covpath::prove {

/// Gives each node a block of its own, and puts scalar locals into SSA form.
ir::NodeStarts prepare(llvm::Function &function);

/// Whether `prepare` added the call, to stand for an arbitrary value.
bool isArbitraryValue(const llvm::CallBase &call);

} // namespace covpath::prove
