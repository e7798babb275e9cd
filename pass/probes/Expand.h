// Replaces markers with probes, once the optimiser has finished.

#pragma once

#include "llvm/IR/Module.h"

namespace covpath::pass {

/// Returns whether there were any.
bool expandMarkers(llvm::Module &module);

} // namespace covpath::pass
