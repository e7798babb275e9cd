// Finds the files that were built or installed with the command.

#pragma once

#include "support/Support.h"

namespace covpath::tool {

/// The full path of a file in the library folder. Fails if it is missing.
llvm::Expected<std::string> findLibrary(llvm::StringRef name);

} // namespace covpath::tool
