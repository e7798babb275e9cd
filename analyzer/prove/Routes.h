// Turns a def-use pair into paths, which the prover can decide.

#ifndef COVPATH_PROVE_ROUTES_H
#define COVPATH_PROVE_ROUTES_H

#include "criteria/DefUse.h"

namespace covpath::prove {

class Routes {
public:
  explicit Routes(const criteria::Nodes &nodes)
      : nodes(nodes), predecessors(criteria::predecessorsIn(nodes)) {}

  /// One or two short lists. A call that covers the pair runs some path of
  /// each, so the pair is infeasible if all paths of one list are.
  std::vector<std::vector<criteria::Path>>
  of(const criteria::DefUse &pair) const;

private:
  std::vector<graph::NodeId> neighbours(graph::NodeId node, bool forward) const;
  IdVector<graph::NodeId, uint8_t> clearFrom(const criteria::DefUse &pair,
                                             bool forward) const;
  bool mayResumeOnTheWay(const criteria::DefUse &pair) const;
  std::vector<criteria::Path> grow(const criteria::DefUse &pair,
                                   bool forward) const;

  const criteria::Nodes &nodes;
  IdVector<graph::NodeId, std::vector<graph::NodeId>> predecessors;
};

} // namespace covpath::prove

#endif
