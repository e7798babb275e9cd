// Finds the files that were built or installed with the command.

#ifndef COVPATH_TOOLS_INSTALLATION_H
#define COVPATH_TOOLS_INSTALLATION_H

#include "support/Support.h"

namespace covpath::tool {

/// The full path of a file in the library folder. Fails if it is missing.
llvm::Expected<std::string> findLibrary(llvm::StringRef name);

} // namespace covpath::tool

#endif
