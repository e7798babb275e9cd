// Lists the prime paths of a graph.
//
// A simple path that is no cycle is prime if neither end can grow. So it holds
// all predecessors of its start, and a search that lacks one of them need not
// leave the nodes from which the start can be reached again. Once it has them
// all, each of its leaves is a result.

#include "criteria/PrimePaths.h"

using namespace llvm;

namespace covpath::criteria {
namespace {

class PrimeSearch {
public:
  PrimeSearch(const Nodes &nodes, size_t most)
      : nodes(nodes), predecessors(predecessorsIn(nodes)), most(most),
        isOnPath(nodes.size()) {}

  std::optional<std::vector<Path>> run() {
    // Counting comes first, so that a refusal takes no memory.
    for (bool stores : {false, true}) {
      isStoring = stores;
      count = 0;
      stepsLeft = (most + 1) * stepsPerPath;
      for (NodeId start : nodes.ids())
        if (!searchFrom(start) || count > most)
          return std::nullopt;
    }
    llvm::sort(found);
    return std::move(found);
  }

private:
  enum Relation : uint8_t { None, LeadsBack, Precedes };

  bool spend(size_t steps) {
    stepsLeft -= std::min(stepsLeft, steps);
    return stepsLeft != 0 && count <= most;
  }

  /// Returns how many edges it looked at.
  size_t findRelations(NodeId start) {
    relations.assign(nodes.size(), None);
    std::vector<NodeId> work = predecessors[start];
    for (NodeId node : work)
      relations[node] = Precedes;
    size_t steps = 0;
    while (!work.empty()) {
      NodeId node = work.back();
      work.pop_back();
      steps += predecessors[node].size();
      for (NodeId before : predecessors[node]) {
        if (relations[before] == None) {
          relations[before] = LeadsBack;
          work.push_back(before);
        }
      }
    }
    return steps;
  }

  void push(NodeId node) {
    path.push_back(node);
    nextEdges.push_back(0);
    isOnPath[node] = 1;
    missing -= relations[node] == Precedes ? 1 : 0;
    bool isCycle = relations[node] == Precedes;
    if (!isCycle && (missing != 0 ||
                     any_of(nodes[node].edges, [&](const graph::Edge &edge) {
                       return isOnPath[edge.to] == 0;
                     })))
      return;
    ++count;
    if (!isStoring)
      return;
    found.push_back(path);
    if (isCycle)
      found.back().push_back(path.front());
  }

  void pop() {
    NodeId node = path.pop_back_val();
    nextEdges.pop_back();
    isOnPath[node] = 0;
    missing += relations[node] == Precedes ? 1 : 0;
  }

  bool searchFrom(NodeId start) {
    spend(findRelations(start));
    missing = predecessors[start].size();
    for (push(start); !path.empty() && spend(1);) {
      const std::vector<graph::Edge> &edges = nodes[path.back()].edges;
      if (nextEdges.back() == edges.size()) {
        pop();
        continue;
      }
      NodeId next = edges[nextEdges.back()++].to;
      if (isOnPath[next] == 0 && (missing == 0 || relations[next] != None))
        push(next);
    }
    return path.empty();
  }

  const Nodes &nodes;
  IdVector<NodeId, std::vector<NodeId>> predecessors;
  size_t most, stepsLeft = 0, count = 0;
  bool isStoring = false;
  IdVector<NodeId, Relation> relations; ///< To the start.
  IdVector<NodeId, uint8_t> isOnPath;
  Path path;
  std::vector<size_t> nextEdges; ///< For each node of the path.
  size_t missing = 0; ///< The start's predecessors that are not on the path.
  std::vector<Path> found;
};

} // namespace

std::optional<std::vector<Path>> listPrimePaths(const Nodes &nodes,
                                                size_t most) {
  return PrimeSearch(nodes, most).run();
}

} // namespace covpath::criteria
