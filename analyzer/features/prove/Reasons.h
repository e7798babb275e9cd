// Says in the source's terms why a path cannot run.

#pragma once

#include "format/Proofs.h"
#include "graph/Function.h"

#include <functional>

namespace covpath::prove {

class Explainer {
public:
  using PathTest = std::function<bool(ArrayRef<uint32_t>)>;

  Explainer(const graph::Function &function, PathTest isInfeasible);

  std::string reasonFor(const format::Finding &finding) const;
  /// Takes a proof for each route of a def-use pair.
  std::string reasonForPair(ArrayRef<const format::Finding *> proofs) const;

private:
  struct Way {
    NodeId from;
    const graph::Edge *edge;
  };

  std::string conflictIn(const format::Finding &finding) const;
  std::string lineOf(NodeId node) const;
  std::string suffixOf(const graph::Node &decision) const;
  std::string outcomeText(Way way) const;
  std::optional<Way> wayOf(const format::Cause &cause,
                           ArrayRef<uint32_t> path) const;
  std::string premise(const format::Cause &cause,
                      ArrayRef<uint32_t> path) const;
  bool neverEnds(std::vector<uint32_t> path) const;
  std::string conclusion(Way way, ArrayRef<uint32_t> before,
                         bool isAlways) const;

  const graph::Function &function;
  PathTest isInfeasible;
  /// Without those that close a loop.
  IdVector<NodeId, std::vector<Way>> waysIn;
};

} // namespace covpath::prove
