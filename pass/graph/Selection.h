// Decides which functions are measured.

#pragma once

#include "source/SourceFiles.h"

namespace covpath::pass {

/// A member function that the compiler declared.
bool isImplicit(const llvm::Function &function);

/// False for system headers, and for what the compiler generated, unless it may
/// hold a decision of the programmer's.
bool isProgrammersFunction(const llvm::Function &function, SourceFiles &files);

/// Why a function of the programmer's must be left alone; null if it need not.
const char *reasonToSkip(const llvm::Function &function);

} // namespace covpath::pass
