// The paths that a criterion asks for in a graph.

#ifndef COVPATH_CRITERIA_REQUIREMENTS_H
#define COVPATH_CRITERIA_REQUIREMENTS_H

#include "criteria/Criterion.h"
#include "graph/Function.h"

#include "llvm/ADT/SmallVector.h"

namespace covpath::criteria {

using Path = llvm::SmallVector<graph::NodeId, 3>;
using Nodes = IdVector<graph::NodeId, graph::Node>;

/// How many steps a search may take for each path that it is allowed.
inline constexpr size_t stepsPerPath = 1000;

/// Every path of `edges` edges, and every shorter one from an entry to an exit,
/// sorted. Fails if there are more than `most`, or if the search is too long.
std::optional<std::vector<Path>> listPaths(const Nodes &nodes, unsigned edges,
                                           size_t most = maxShortPaths);

IdVector<graph::NodeId, std::vector<graph::NodeId>>
predecessorsIn(const Nodes &nodes);

/// Whether a marker, a failed assertion or unreachable code lies on the path.
bool isExcluded(const graph::Function &function, const Path &path);

const graph::Edge &edgeBetween(const graph::Function &function,
                               graph::NodeId from, graph::NodeId to);

} // namespace covpath::criteria

#endif
