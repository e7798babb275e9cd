// CMake's dialect of regular expressions.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace covpath::run {

/// Whether it matches a part of `text`. An invalid pattern matches nothing.
bool matchesCMakePattern(llvm::StringRef pattern, llvm::StringRef text);

} // namespace covpath::run
