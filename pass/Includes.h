// Finds the headers that a file includes. Debug information names only those
// with code or types, and a plugin has no access to the preprocessor.

#ifndef COVPATH_PASS_INCLUDES_H
#define COVPATH_PASS_INCLUDES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace covpath::pass {

/// The `-I` and `-iquote` folders on this compiler's command line.
std::vector<std::string> includeFolders();

/// The existing files that the `#include` lines of `text` name, whatever `#if`
/// they stand under.
std::vector<std::string> findIncludes(llvm::StringRef path,
                                      llvm::StringRef text,
                                      llvm::ArrayRef<std::string> folders);

} // namespace covpath::pass

#endif
