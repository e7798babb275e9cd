// Adds the lists in which the harness finds a library's thunks and its state.

#pragma once

#include "testgen/execute/NodeHooks.h"
#include "testgen/sequences/data/Interface.h"

namespace covpath::testgen::sequences {

/// Adds them, and then the hooks of `addNodeHooks`.
Hooks addHooks(llvm::Module &module, const Interface &interface,
               Watched watched);

} // namespace covpath::testgen::sequences
