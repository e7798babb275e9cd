// The paths that a criterion asks for in a graph.

#pragma once

#include "coverage/Coverage.h"

namespace covpath::criteria {

using graph::Nodes;

/// How many steps a search may take for each path that it is allowed.
inline constexpr size_t stepsPerPath = 1000;

/// Every path of `edges` edges, and every shorter one from an entry to an exit,
/// sorted. Fails if there are more than `most`, or if the search is too long.
std::optional<std::vector<Path>> listPaths(const Nodes &nodes, unsigned edges,
                                           size_t most = maxShortPaths);

/// Whether a marker, a failed assertion or unreachable code lies on the path.
bool isExcluded(const graph::Function &function, const Path &path);

} // namespace covpath::criteria
