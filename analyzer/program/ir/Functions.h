// What the prover and the generator both ask of a function, and do to it.

#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace covpath::ir {

bool isCoroutine(const llvm::Function &function);

/// Whether it is a call of `setjmp` or its kin.
bool returnsTwice(const llvm::Instruction &instruction);

/// The callee's name, if the module only declares it. Otherwise empty.
llvm::StringRef externalCallee(const llvm::CallBase &call);

/// Puts a new block on the edge to the successor `index`, and returns it.
llvm::BasicBlock *splitEdge(llvm::Instruction &terminator, unsigned index);

/// The blocks at whose start a node of the source graph begins.
using NodeStarts = llvm::DenseMap<const llvm::BasicBlock *, uint32_t>;

/// Gives each node a block of its own, without changing what the function does.
NodeStarts placeNodes(llvm::Function &function,
                      bool withOperandOutcomes = false);

/// Likewise for the outcomes of each last operand that is not branched on. It
/// numbers them by `format::operandOutcome`.
NodeStarts placeOperandOutcomes(llvm::Function &function);

/// The instruction of each site of mutants, by the site's index.
llvm::DenseMap<uint64_t, llvm::Instruction *> sitesIn(llvm::Function &function);

/// The local variables of a fixed size. Ask before `placeNodes`.
llvm::SmallVector<llvm::AllocaInst *> localsOf(llvm::Function &function);

/// Puts into SSA form those of `locals` whose address is never taken.
/// `initialise` gets them first, to store what they hold before they are set.
void promoteLocals(llvm::Function &function,
                   llvm::SmallVector<llvm::AllocaInst *> locals,
                   llvm::function_ref<void(llvm::ArrayRef<llvm::AllocaInst *>)>
                       initialise = {});

} // namespace covpath::ir
