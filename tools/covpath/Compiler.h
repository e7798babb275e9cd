// Finds the user's clang.

#pragma once

#include "support/Support.h"

namespace covpath::tool {

/// `clang`, or else the newest that has a number in its name.
std::string installedClang();

/// The words of a command, as in CC="ccache clang". A file's path is one word.
std::vector<std::string> commandWords(StringRef command);

} // namespace covpath::tool
