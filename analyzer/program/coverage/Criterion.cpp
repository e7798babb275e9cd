// What a test suite is asked to cover.

#include "coverage/Criterion.h"

using namespace llvm;

namespace covpath {

Expected<Criterion> parseCriterion(StringRef name) {
  constexpr unsigned maxEdges = 100;
  Criterion criterion{name.str()};
  constexpr std::array shortNames{"node", "edge", "edge-pair"};
  if (const auto *known = find(shortNames, name); known != shortNames.end()) {
    criterion.edges = known - shortNames.begin();
  } else if (name == "prime-path") {
    criterion.kind = Criterion::PrimePath;
  } else if (name == "def-use") {
    criterion.kind = Criterion::DefUse;
  } else if (!name.consume_front("length-")) {
    return failure("there is no criterion '{}'. Use node, edge, edge-pair, "
                   "length-N, prime-path or def-use",
                   name);
  } else if (name.getAsInteger(10, criterion.edges) || criterion.edges == 0 ||
             criterion.edges > maxEdges) {
    return failure("there is no criterion '{}'. In length-N, N is a number of "
                   "edges from 1 to {}, as in length-3",
                   criterion.name, maxEdges);
  }
  if (criterion.kind == Criterion::PrimePath || criterion.edges > 2)
    criterion.limit = maxLongPaths;
  return criterion;
}

} // namespace covpath
