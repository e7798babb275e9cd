// Instruments a module, before any optimisation.

#ifndef COVPATH_PASS_INSTRUMENT_H
#define COVPATH_PASS_INSTRUMENT_H

#include "llvm/IR/Module.h"

namespace covpath::pass {

/// Adds markers and the map. Returns whether it changed the module.
bool instrumentModule(llvm::Module &module, bool optimizing);

} // namespace covpath::pass

#endif
