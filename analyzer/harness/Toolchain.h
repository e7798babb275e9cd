// Turns code into a program, with the help of the user's clang.

#ifndef COVPATH_HARNESS_TOOLCHAIN_H
#define COVPATH_HARNESS_TOOLCHAIN_H

#include "support/Paths.h"

#include "llvm/IR/Module.h"

#include <set>

namespace covpath::harness {

struct Toolchain {
  std::vector<std::string> compiler; ///< The command, as words.
  std::vector<std::string> compileFlags, linkFlags;
  std::string library; ///< The harness's main program.

  /// Returns the compiler's first complaint; or nothing, if it succeeded. What
  /// it printed goes into `printed`.
  llvm::Expected<std::string> run(llvm::ArrayRef<std::string> arguments,
                                  std::string *printed = nullptr) const;

  /// Writes the program `path`, unless it lacks symbols, which it then returns.
  llvm::Expected<std::set<std::string>> build(llvm::Module &module,
                                              bool checksMemory, bool isCxx,
                                              const std::string &path) const;
};

} // namespace covpath::harness

#endif
