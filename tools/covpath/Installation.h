// Finds the files that were built or installed with the command.

#pragma once

#include "support/Support.h"

namespace covpath::tool {

/// The full path of a file in the library folder. Fails if it is missing.
Expected<std::string> findLibrary(StringRef name);

/// Those that turn covpath on, for a shell.
Expected<std::string> compilerFlags(bool addsMutants = false);

} // namespace covpath::tool
