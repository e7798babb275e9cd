// The requirements that a criterion sets for a graph.

#ifndef COVPATH_CRITERIA_REQUIREMENTS_H
#define COVPATH_CRITERIA_REQUIREMENTS_H

#include "graph/Function.h"

#include "llvm/ADT/SmallVector.h"

namespace covpath::criteria {

struct Criterion {
  std::string name;
  unsigned edges; ///< The length of its paths.
};

llvm::Expected<Criterion> parseCriterion(llvm::StringRef name);

using Path = llvm::SmallVector<graph::NodeId, 3>;

/// A function with more requirements than this is named and skipped.
inline constexpr size_t maxRequirements = 1000000;

/// Every path of `edges` edges, and every shorter one from an entry to an exit,
/// sorted. Fails if there are more than `most`.
std::optional<std::vector<Path>>
listPaths(const IdVector<graph::NodeId, graph::Node> &nodes, unsigned edges,
          size_t most = maxRequirements);

/// Whether a marker, a failed assertion or unreachable code lies on the path.
bool isExcluded(const graph::Function &function, const Path &path);

const graph::Edge &edgeBetween(const graph::Function &function,
                               graph::NodeId from, graph::NodeId to);

} // namespace covpath::criteria

#endif
