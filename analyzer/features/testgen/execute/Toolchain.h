// Turns a module into a program. covpath's own LLVM compiles it, since the
// user's clang may be too old to read its bitcode. That clang then links it
// with its sanitizer runtimes, whose interface is the same in all versions.

#pragma once

#include "process/Confinement.h"

#include "llvm/IR/Module.h"

#include <set>

namespace covpath::testgen {

using Flags = std::vector<std::string>;

/// Drops each `-std` of the other language, or older than the C99 or C++11 that
/// tests need.
void dropUnfitStandards(Flags &flags, bool isCxx);

/// How a program's own accesses to memory are checked.
enum class MemoryChecks : uint8_t {
  Bare, ///< It lacks even the sanitizers' runtimes, so it forks quickly.
  None,
  Asan,
  /// With ASan's knowledge, but by the harness, whose worker outlives a fault.
  Recovering
};

/// Marks a function that takes the place of the standard library's.
inline constexpr char exportedAttribute[] = "covpath.exported";

/// `pipeline` is in the syntax of `opt -passes`.
void runPasses(llvm::Module &module, StringRef pipeline);

struct Toolchain {
  std::vector<std::string> compiler; ///< The command, as words.
  std::vector<std::string> compileFlags, linkFlags;
  std::string library; ///< The archive of rt/harness, which has `main`.
  process::Confinement confinement; ///< For all that runs the user's code.

  /// Runs clang. Returns its first error message, or "" if it succeeded. All
  /// that it printed goes into `printed`.
  Expected<std::string> run(ArrayRef<std::string> arguments,
                            std::string *printed = nullptr) const;

  /// `linkFlags` and libm, for a program that runs in another folder.
  Flags linkWords() const;

  /// Hides the module's symbols, unless the code of `--link` may need them. The
  /// harness must not call a user's own `read` or `malloc`.
  void internalize(llvm::Module &module) const;

  /// Writes the program `path`. Returns the symbols that the linker missed;
  /// unless there are none, it wrote nothing.
  Expected<std::set<std::string>> build(llvm::Module &module,
                                        MemoryChecks checks, bool isCxx,
                                        const std::string &path) const;
};

} // namespace covpath::testgen
