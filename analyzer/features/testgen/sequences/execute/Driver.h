// The driver: source text with a thunk for each operation, which takes its
// arguments from the harness's cells. Clang compiles it, and so sees to calling
// conventions, overloads and templates.

#pragma once

#include "testgen/execute/Toolchain.h"
#include "testgen/sequences/data/Interface.h"

namespace covpath::testgen::sequences {

std::string thunkName(OperationId operation);

/// Returns its bitcode. It refuses each operation that does not compile.
Expected<std::string> compileDriver(Interface &interface,
                                    const Toolchain &toolchain, Flags flags);

} // namespace covpath::testgen::sequences
