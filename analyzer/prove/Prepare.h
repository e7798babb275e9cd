// Rewrites a function of a map's bitcode into the form that the prover reads.
//
// It uses none of LLVM's simplifications, which assume that undefined behaviour
// does not happen.

#ifndef COVPATH_PROVE_PREPARE_H
#define COVPATH_PROVE_PREPARE_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/InstrTypes.h"

namespace covpath::prove {

/// The blocks at whose start a node of the graph begins.
using NodeStarts = llvm::DenseMap<const llvm::BasicBlock *, uint32_t>;

/// Gives each node a block of its own, without changing what the function does.
NodeStarts placeNodes(llvm::Function &function);

/// Also puts scalar locals into SSA form.
NodeStarts prepare(llvm::Function &function);

/// Whether `prepare` added the call, to stand for an arbitrary value.
bool isArbitraryValue(const llvm::CallBase &call);

bool returnsTwice(const llvm::Instruction &instruction);

} // namespace covpath::prove

#endif
