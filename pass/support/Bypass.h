// Lets control pass round a call.

#pragma once

#include "llvm/IR/IRBuilder.h"

namespace covpath::pass {

/// Makes the instructions from `first` to `call` run only if `runs` is true.
/// They must lie in one block, and no later one may use their results.
void runOnlyIf(llvm::Value *runs, llvm::Instruction &first,
               llvm::CallBase &call);

} // namespace covpath::pass
