// The paths that a criterion asks for in a graph.

#include "criteria/Requirements.h"

using namespace llvm;

namespace covpath::criteria {

std::optional<std::vector<Path>> listPaths(const Nodes &nodes, unsigned edges,
                                           size_t most) {
  std::vector<Path> paths, todo;
  for (NodeId node : nodes.ids())
    todo.push_back({node});
  for (size_t steps = 0; !todo.empty(); ++steps) {
    if (steps / stepsPerPath > most)
      return std::nullopt;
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

bool isExcluded(const graph::Function &function, const Path &path) {
  // A marker excludes all of a decision's edges or none.
  return any_of(path,
                [&](NodeId node) { return function.nodes[node].isExcluded; }) ||
         any_of(drop_end(path), [&](NodeId node) {
           return function.nodes[node].edges.front().isExcluded;
         });
}

} // namespace covpath::criteria
