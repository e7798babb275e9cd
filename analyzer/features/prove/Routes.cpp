// Turns a def-use pair into paths, which the prover can decide.
//
// The ways from the definition to the use may be countless. But each begins
// with one of a few paths, and ends with one of a few.

#include "prove/Routes.h"

#include <deque>

using namespace llvm;

namespace covpath::prove {
namespace {

constexpr size_t maxRoutes = 12, maxRouteNodes = 40;

} // namespace

std::vector<NodeId> Routes::neighbours(NodeId node, bool forward) const {
  if (!forward)
    return predecessors[node];
  auto targets = map_range(nodes[node].edges,
                           [](const graph::Edge &edge) { return edge.to; });
  return {targets.begin(), targets.end()};
}

/// The nodes that the value can pass through after leaving the definition, or
/// before reaching the use.
IdVector<NodeId, uint8_t> Routes::clearFrom(const DefUse &pair,
                                            bool forward) const {
  IdVector<NodeId, uint8_t> isClear(nodes.size());
  SmallVector<NodeId> work{forward ? pair.definition.node : pair.use.node};
  while (!work.empty())
    for (NodeId next : neighbours(work.pop_back_val(), forward))
      if (!binary_search(*pair.blockers, next) &&
          std::exchange(isClear[next], 1) == 0)
        work.push_back(next);
  return isClear;
}

/// An exception or a `longjmp` can take the value to the use along no edge.
bool Routes::mayResumeOnTheWay(const DefUse &pair) const {
  IdVector<NodeId, uint8_t> leadsOn = clearFrom(pair, /*forward=*/false);
  leadsOn[pair.use.node] = 1;
  return any_of(nodes.ids(), [&](NodeId id) {
    // A `setjmp` may stand after its node's own definition.
    return nodes[id].resumes &&
           (leadsOn[id] != 0 ||
            any_of(nodes[id].edges, [&](const graph::Edge &edge) {
              return leadsOn[edge.to] != 0;
            }));
  });
}

/// Lengthens the shortest path in each possible way, while they are few.
std::vector<Path> Routes::grow(const DefUse &pair, bool forward) const {
  IdVector<NodeId, uint8_t> leadsOn = clearFrom(pair, !forward);
  NodeId start = pair.definition.node, target = pair.use.node;
  if (!forward)
    std::swap(start, target);
  std::vector<Path> done;
  for (std::deque<Path> open{{start}}; !open.empty(); open.pop_front()) {
    const Path &path = open.front();
    std::vector<NodeId> ways = neighbours(path.back(), forward);
    std::erase_if(
        ways, [&](NodeId next) { return next != target && !leadsOn[next]; });
    if ((path.size() > 1 && path.back() == target) ||
        count(path, path.back()) > 2 || path.size() == maxRouteNodes ||
        done.size() + open.size() + ways.size() > maxRoutes + 1) {
      done.push_back(path);
      continue;
    }
    for (NodeId next : ways)
      open.emplace_back(path).push_back(next);
  }
  if (!forward)
    for (Path &path : done)
      std::ranges::reverse(path);
  llvm::sort(done);
  return done;
}

std::vector<std::vector<Path>> Routes::of(const DefUse &pair) const {
  if (pair.isDirect)
    return {{pair.ends()}};
  if (mayResumeOnTheWay(pair))
    return {{{pair.definition.node}}, {{pair.use.node}}};
  std::vector lists{grow(pair, /*forward=*/true),
                    grow(pair, /*forward=*/false)};
  if (lists.front() == lists.back())
    lists.pop_back();
  return lists;
}

} // namespace covpath::prove
