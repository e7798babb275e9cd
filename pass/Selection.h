// Decides which functions are measured.

#ifndef COVPATH_PASS_SELECTION_H
#define COVPATH_PASS_SELECTION_H

#include "SourceFiles.h"

namespace covpath::pass {

/// False for what the compiler generated, and for system headers.
bool isProgrammersFunction(const llvm::Function &function, SourceFiles &files);

/// Why a function of the programmer's must be left alone; null if it need not.
const char *reasonToSkip(const llvm::Function &function);

} // namespace covpath::pass

#endif
