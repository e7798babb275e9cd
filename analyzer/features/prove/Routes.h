// Turns a def-use pair into paths, which the prover can decide.

#pragma once

#include "coverage/Coverage.h"

namespace covpath::prove {

class Routes {
public:
  explicit Routes(const graph::Nodes &nodes)
      : nodes(nodes), predecessors(graph::predecessorsIn(nodes)) {}

  /// One or two short lists. A call that covers the pair runs some path of
  /// each, so the pair is infeasible if all paths of one list are.
  std::vector<std::vector<Path>> of(const DefUse &pair) const;

private:
  std::vector<NodeId> neighbours(NodeId node, bool forward) const;
  IdVector<NodeId, uint8_t> clearFrom(const DefUse &pair, bool forward) const;
  bool mayResumeOnTheWay(const DefUse &pair) const;
  std::vector<Path> grow(const DefUse &pair, bool forward) const;

  const graph::Nodes &nodes;
  IdVector<NodeId, std::vector<NodeId>> predecessors;
};

} // namespace covpath::prove
