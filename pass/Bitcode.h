// Saves a module for the prover, before it gets its probes.

#ifndef COVPATH_PASS_BITCODE_H
#define COVPATH_PASS_BITCODE_H

#include "Plan.h"

namespace covpath::pass {

/// The bitcode has the anchors of `plans`. The module is left as it was.
std::string
writeBitcode(llvm::Module &module,
             llvm::ArrayRef<std::pair<llvm::Function *, Plan>> plans);

} // namespace covpath::pass

#endif
