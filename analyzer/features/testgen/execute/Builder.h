// Builds the programs that run the functions under test.

#pragma once

#include "process/ScratchFolder.h"
#include "testgen/execute/Focus.h"
#include "testgen/execute/Harness.h"
#include "testgen/execute/NodeHooks.h"
#include "testgen/execute/Sources.h"
#include "testgen/subject/Subjects.h"

namespace covpath::testgen {

/// What the stages need in order to compile and link. It must not be moved.
struct Context {
  const store::Data &data;
  const graph::Project &project;
  Toolchain toolchain;
  std::vector<std::string> binaries;
  process::ScratchFolder scratch;
  /// Set while tests are sought for a query. The main programs then have its
  /// probes.
  const Focus *focus = nullptr;
  /// Otherwise no program is built with UBSan, and no test can be confirmed.
  bool isChecked = true;
  Watched watched = Watched::Nodes;                  ///< In the main programs.
  mutable Sources sources{data, project, toolchain}; ///< Only a cache.
};

/// It refuses the subjects that need code which it does not have, and may leave
/// none. It also settles the order of the others.
Expected<Programs> buildPrograms(const Context &context, Subjects &subjects,
                                 Notes &notes);

} // namespace covpath::testgen
