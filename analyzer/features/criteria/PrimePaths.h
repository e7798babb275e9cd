// Lists the prime paths of a graph.

#pragma once

#include "criteria/Requirements.h"

namespace covpath::criteria {

/// Every simple path or cycle that is part of no other, sorted. A cycle counts
/// once for each node that it can start at. Fails if there are more than
/// `most`, or if the search is too long.
std::optional<std::vector<Path>> listPrimePaths(const Nodes &nodes,
                                                size_t most);

} // namespace covpath::criteria
