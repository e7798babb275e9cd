// Makes the copy of the code that the harness runs.

#pragma once

#include "testgen/execute/Code.h"

namespace covpath::testgen {

/// Each copy counts its steps and says where it is. One that `isWatched` also
/// reports nodes, comparisons and events. It fills the code's lists.
std::unique_ptr<llvm::Module> addHooks(Code &code, bool isWatched);

} // namespace covpath::testgen
