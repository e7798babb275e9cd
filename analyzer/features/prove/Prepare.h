// Rewrites a function of a map's bitcode into the form that the prover reads.
//
// It uses none of LLVM's simplifications, which assume that undefined behaviour
// does not happen.

#pragma once

#include "ir/Functions.h"
#include "llvm/IR/InstrTypes.h"

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace covpath::prove {

/// Gives each node a block of its own, and puts scalar locals into SSA form.
ir::NodeStarts prepare(llvm::Function &function);

/// Any value of the type. If it `isPoison`, it may differ from one use to the
/// next.
llvm::Value *emitArbitrary(llvm::IRBuilderBase &builder, llvm::Type *type,
                           bool isPoison = false);

/// Whether the call stands for such a value.
bool isArbitraryValue(const llvm::CallBase &call);

/// The instruction, if it calls a function. Null for an intrinsic, assembly or
/// an arbitrary value, and for what is no call.
const llvm::CallBase *asFunctionCall(const llvm::Instruction &instruction);

/// The number of lines from the start of its function. 0 if that is not known.
uint32_t relativeLine(const llvm::Instruction &instruction);

/// For the `empty` of a standard container, its `size`, if the module has that.
llvm::Function *sizeBeside(const llvm::Function &empty);

} // namespace covpath::prove
