// Removes differences in the IR that would give one source several graphs.

#pragma once

#include "llvm/IR/Function.h"

namespace covpath::pass {

/// Keeps what the function may do.
void normalize(llvm::Function &function);

} // namespace covpath::pass
