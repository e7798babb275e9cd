// Writes the functions through which the harness calls those under test.

#pragma once

#include "testgen/execute/Code.h"

namespace covpath::testgen {

/// It takes the addresses of the arguments and of the result. `predicate` may
/// be null.
llvm::Function &addThunk(const Entry &entry, llvm::Function &function,
                         llvm::Function *predicate);

} // namespace covpath::testgen
