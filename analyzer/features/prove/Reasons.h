// Says in the source's terms why a path cannot run.

#pragma once

#include "coverage/Decision.h"
#include "format/Proofs.h"
#include "prove/Sources.h"

#include <functional>

namespace covpath::prove {

class Explainer {
public:
  using PathTest = std::function<bool(ArrayRef<uint32_t>)>;

  Explainer(const graph::Function &function, Sources &sources,
            PathTest isInfeasible);

  std::string reasonFor(const format::Finding &finding) const;
  std::string reasonForVector(const format::Finding &proof,
                              const Decision &decision) const;
  /// Takes a proof for each route of a def-use pair.
  std::string reasonForPair(ArrayRef<const format::Finding *> proofs) const;

private:
  struct Way {
    NodeId from;
    const graph::Edge *edge;
  };

  std::string conflictIn(const format::Finding &finding) const;
  std::vector<std::string> premisesFor(ArrayRef<format::Cause> causes,
                                       ArrayRef<uint32_t> path,
                                       std::optional<Way> last) const;
  std::string aboutCallers(ArrayRef<format::Cause> causes) const;
  std::string aboutCaller(uint64_t hash, ArrayRef<format::Cause> causes,
                          bool isOnly) const;
  std::string aboutArgument(const format::Cause &cause) const;
  bool isWithin(const format::Cause &cause, size_t pathSize) const;
  std::string lineAt(uint32_t relativeLine) const;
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
  Sources &sources;
  PathTest isInfeasible;
  /// Without those that close a loop.
  IdVector<NodeId, std::vector<Way>> waysIn;
};

} // namespace covpath::prove
