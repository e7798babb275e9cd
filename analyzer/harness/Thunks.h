// Writes the functions through which the harness calls those under test.

#ifndef COVPATH_HARNESS_THUNKS_H
#define COVPATH_HARNESS_THUNKS_H

#include "harness/Code.h"

namespace covpath::harness {

/// It takes the addresses of the arguments and of the result. `predicate` may
/// be null.
llvm::Function &addThunk(const Entry &entry, llvm::Function &function,
                         llvm::Function *predicate);

} // namespace covpath::harness

#endif
