// The requirements that a criterion sets for a graph.

#include "criteria/Requirements.h"

using namespace llvm;
using covpath::graph::NodeId;

namespace covpath::criteria {

Expected<Criterion> parseCriterion(StringRef name) {
  for (auto [edges, known] : enumerate(std::array{"node", "edge", "edge-pair"}))
    if (name == known)
      return Criterion{known, static_cast<unsigned>(edges)};
  return failure("there is no criterion '{}'. Use node, edge or edge-pair",
                 name);
}

std::optional<std::vector<Path>>
listPaths(const IdVector<NodeId, graph::Node> &nodes, unsigned edges,
          size_t most) {
  std::vector<Path> paths, todo;
  for (NodeId node : nodes.ids())
    todo.push_back({node});
  while (!todo.empty()) {
    Path path = std::move(todo.back());
    todo.pop_back();
    const graph::Node &last = nodes[path.back()];
    if (path.size() > edges ||
        (last.edges.empty() && nodes[path.front()].isEntry)) {
      if (paths.size() == most)
        return std::nullopt;
      paths.push_back(std::move(path));
      continue;
    }
    for (const graph::Edge &edge : last.edges)
      todo.emplace_back(path).push_back(edge.to);
  }
  llvm::sort(paths);
  return paths;
}

const graph::Edge &edgeBetween(const graph::Function &function, NodeId from,
                               NodeId to) {
  return *std::ranges::find(function.nodes[from].edges, to, &graph::Edge::to);
}

bool isExcluded(const graph::Function &function, const Path &path) {
  // A marker excludes all of a decision's edges or none.
  return any_of(path,
                [&](NodeId node) { return function.nodes[node].isExcluded; }) ||
         any_of(drop_end(path), [&](NodeId node) {
           return function.nodes[node].edges.front().isExcluded;
         });
}

} // namespace covpath::criteria
