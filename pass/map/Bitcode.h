// Saves a module for the prover, before it gets its probes.

#pragma once

#include "map/Plan.h"

namespace covpath::pass {

/// The bitcode has the anchors of `plans`, and the compile command's flags. The
/// module is left as it was.
std::string
writeBitcode(llvm::Module &module,
             llvm::ArrayRef<std::pair<llvm::Function *, Plan>> plans);

} // namespace covpath::pass
