// Builds the programs that run the functions under test.

#ifndef COVPATH_GENERATE_BUILDER_H
#define COVPATH_GENERATE_BUILDER_H

#include "generate/Bench.h"
#include "generate/Selection.h"
#include "generate/Sources.h"

namespace covpath::generate {

/// What all the steps of generating work with.
struct Workshop {
  const store::Data &data;
  const graph::Project &project;
  const harness::Toolchain &toolchain;
  Sources &sources;
  llvm::ArrayRef<std::string> binaries;
  const ScratchFolder &scratch;
};

/// It refuses the subjects that need code which it does not have, and may leave
/// none. The others are the programs' entries, in order.
llvm::Expected<Programs> buildPrograms(const Workshop &workshop,
                                       Selection &selection, Notes &notes);

} // namespace covpath::generate

#endif
