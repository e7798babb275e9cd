// Removes differences in the IR that would give one source several graphs.

#ifndef COVPATH_PASS_NORMALIZE_H
#define COVPATH_PASS_NORMALIZE_H

#include "llvm/IR/Function.h"

namespace covpath::pass {

/// Keeps what the function may do.
void normalize(llvm::Function &function);

} // namespace covpath::pass

#endif
