// CMake's dialect of regular expressions.

#ifndef COVPATH_RUN_CMAKEPATTERN_H
#define COVPATH_RUN_CMAKEPATTERN_H

#include "llvm/ADT/StringRef.h"

namespace covpath::run {

/// Whether it matches a part of `text`. An invalid pattern matches nothing.
bool matchesCMakePattern(llvm::StringRef pattern, llvm::StringRef text);

} // namespace covpath::run

#endif
