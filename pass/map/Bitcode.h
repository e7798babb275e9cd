// Saves a module for the prover, before it gets its probes.

#pragma once

#include "mutants/Sites.h"

namespace covpath::pass {

/// The bitcode has the anchors of `plans` and `sites`, and the compile
/// command's flags. The module is left as it was.
std::string
writeBitcode(llvm::Module &module,
             llvm::ArrayRef<std::pair<llvm::Function *, Plan>> plans,
             const std::optional<ModuleSites> &sites);

} // namespace covpath::pass
