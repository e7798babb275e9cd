// Replaces markers with probes, once the optimiser has finished.

#ifndef COVPATH_PASS_EXPAND_H
#define COVPATH_PASS_EXPAND_H

#include "llvm/IR/Module.h"

namespace covpath::pass {

/// Returns whether there were any.
bool expandMarkers(llvm::Module &module);

} // namespace covpath::pass

#endif
