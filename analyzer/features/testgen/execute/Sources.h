// Compiles sources again, with the flags that their maps have recorded.

#pragma once

#include "graph/Project.h"
#include "testgen/execute/Toolchain.h"

namespace covpath::testgen {

/// They make clang add UBSan's checks.
Flags undefinedBehaviourFlags();

/// For when `what` does not compile with those.
std::string uncheckedNote(const std::string &what, const std::string &why);

class Sources {
public:
  Sources(const store::Data &data, const graph::Project &project,
          const Toolchain &toolchain)
      : data(data), project(project), toolchain(toolchain) {}

  struct Compiled {
    std::string bitcode;   ///< With UBSan's checks; empty if it has failed.
    std::string complaint; ///< Then why.

    static void fields(auto &self, auto &io) {
      io(self.bitcode, self.complaint);
    }
  };
  Expected<const Compiled *> compile(MapId map, bool isCxx);

  /// Does so for several at once. Each map comes with whether it is C++.
  void compileAll(const std::map<MapId, bool> &maps, size_t parallel);

  /// Returns the compiler's complaint, if a source of C is no valid C++.
  Expected<std::string> checkAsCxx(MapId map);

  /// Without those that the user has given with --cflags too.
  const Flags &flagsOf(MapId map);

private:
  const store::Data &data;
  const graph::Project &project;
  const Toolchain &toolchain;
  std::map<MapId, Flags> flags;
  std::map<MapId, Compiled> results;
};

} // namespace covpath::testgen
