// Compiles sources again. A map does not say with which flags they were
// compiled, so those are looked up, or tried.

#ifndef COVPATH_GENERATE_SOURCES_H
#define COVPATH_GENERATE_SOURCES_H

#include "graph/Project.h"
#include "harness/Toolchain.h"

namespace covpath::generate {

using Flags = std::vector<std::string>;

class Sources {
public:
  /// compile_commands.json is looked for in and above `binaries`.
  Sources(const store::Data &data, const graph::Project &project,
          const harness::Toolchain &toolchain,
          llvm::ArrayRef<std::string> binaries);

  struct Compiled {
    std::string bitcode;   ///< With UBSan's checks; empty if it has failed.
    std::string complaint; ///< Then why.
    Flags flags;           ///< Those that it took.
  };
  llvm::Expected<const Compiled &> compile(store::MapId map, bool isCxx);

  /// Returns the compiler's complaint, if a source of C is no valid C++.
  llvm::Expected<std::string> checkAsCxx(store::MapId map);

  /// Those that a source has taken; none unless it has been compiled.
  Flags flagsOf(store::MapId map) const;

private:
  std::vector<Flags> guesses(store::MapId map, bool isCxx) const;

  const store::Data &data;
  const graph::Project &project;
  const harness::Toolchain &toolchain;
  std::map<std::string, Flags> recorded; ///< By the source's path.
  std::map<store::MapId, Compiled> results;
};

/// The clang that compiled the module if it is installed; or empty.
std::string compilerOf(const llvm::Module &module);

} // namespace covpath::generate

#endif
