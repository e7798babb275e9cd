// Finds the headers that a file includes. Debug information names only those
// with code or types, and a plugin has no access to the preprocessor.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace covpath::pass {

/// What the compile command says about headers.
struct HeaderOptions {
  std::vector<std::string> userFolders;   ///< `-I`, `-iquote` and `CPATH`.
  std::vector<std::string> systemFolders; ///< `-isystem` and the like.
  std::vector<std::string> forced;        ///< `-include` and `-imacros`.

  static HeaderOptions ofThisCompiler();

  /// The file that an `#include` of `name` gets, or "". It is looked for in
  /// `first` before the options' folders, unless that is empty.
  std::string find(llvm::StringRef name, llvm::StringRef first) const;

  /// The existing files that the `#include` lines of `text` name, whatever
  /// `#if` they stand under.
  std::vector<std::string> findIncludes(llvm::StringRef path,
                                        llvm::StringRef text) const;
};

} // namespace covpath::pass
