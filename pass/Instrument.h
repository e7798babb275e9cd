// Instruments a module, before any optimisation.

#pragma once

#include "llvm/IR/Module.h"

namespace covpath::pass {

/// Adds markers and the map. Returns whether it changed the module.
bool instrumentModule(llvm::Module &module, bool optimizing, bool addsMutants);

} // namespace covpath::pass
