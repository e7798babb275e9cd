// The code that finds the runtime when a program or library is loaded.

#pragma once

#include "llvm/IR/Module.h"

namespace covpath::pass {

/// Adds a constructor that attaches the descriptors of all modules to the
/// runtime, and a destructor that detaches them. The linker keeps one of each.
void addConstructors(llvm::Module &module);

} // namespace covpath::pass
