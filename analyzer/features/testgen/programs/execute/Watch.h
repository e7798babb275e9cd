// Adds the hooks that only a whole program has. Each must come before the
// nodes'.

#pragma once

#include "testgen/programs/execute/Builds.h"

namespace covpath::testgen::programs {

/// Round each call of the user's code that reads a stream. `project` has the
/// source, from which the variables' names are taken.
std::vector<ReadSite> watchReads(llvm::Module &module,
                                 const graph::Project &project);

std::vector<Compare> watchCompares(llvm::Module &module);

/// Lets the harness change each floating-point result a little, as another way
/// of computing it might. Returns whether there is any.
bool addNudges(llvm::Module &module);

} // namespace covpath::testgen::programs
