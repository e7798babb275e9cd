// Turns a module into a program. covpath's own LLVM compiles it, since the
// user's clang may be too old to read its bitcode. That clang then links it
// with its sanitizer runtimes, whose interface is the same in all versions.

#pragma once

#include "support/Support.h"

#include "llvm/IR/Module.h"

#include <set>

namespace covpath::testgen {

using Flags = std::vector<std::string>;

struct Toolchain {
  std::vector<std::string> compiler; ///< The command, as words.
  std::vector<std::string> compileFlags, linkFlags;
  std::string library; ///< The archive of rt/harness, which has `main`.

  /// Runs clang. Returns its first error message, or "" if it succeeded. All
  /// that it printed goes into `printed`.
  Expected<std::string> run(ArrayRef<std::string> arguments,
                            std::string *printed = nullptr) const;

  /// Writes the program `path`, with ASan if it `checksMemory`. Returns the
  /// symbols that the linker missed; unless there are none, it wrote nothing.
  Expected<std::set<std::string>> build(llvm::Module &module, bool checksMemory,
                                        bool isCxx,
                                        const std::string &path) const;
};

} // namespace covpath::testgen
