// Tells which compiled functions are copies of one function of the source.

#pragma once

#include "graph/Function.h"
#include "graph/Names.h"

namespace covpath::graph {

/// A function of one map: an instantiation, a constructor's variant, or a
/// function as one file compiled it, perhaps in a namespace of another name.
struct Copy {
  MapId map;
  uint32_t index;
  const format::Function *stored;
  Name name;
};

Location locate(const Files &files, MapId map, const format::Place &place);

/// The copies in one group have the same graph, node for node. The groups come
/// in source order.
std::vector<std::vector<Copy>> groupCopies(std::vector<Copy> copies,
                                           const Files &files);

} // namespace covpath::graph
