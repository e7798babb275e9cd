// Tells a source file's language by its name, as a compiler does.

#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace covpath::source {

inline bool isCxxSource(llvm::StringRef path) {
  return llvm::is_contained({".cc", ".cpp", ".cxx", ".c++", ".C"},
                            llvm::sys::path::extension(path));
}

/// Of C or C++. A header is none.
inline bool isSource(llvm::StringRef path) {
  return llvm::sys::path::extension(path) == ".c" || isCxxSource(path);
}

} // namespace covpath::source
