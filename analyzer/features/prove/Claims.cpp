// Which requirements the prover tries, and what it must show for each.

#include "prove/Claims.h"

using namespace llvm;

namespace covpath::prove {

NodeList plain(const Path &path) {
  NodeList nodes;
  nodes.reserve(path.size());
  for (NodeId node : path)
    nodes.push_back(static_cast<uint32_t>(node));
  return nodes;
}

SmallVector<NodeList, 1> pathsIn(const Requirement &requirement) {
  if (const DecisionPart *part = requirement.part.get())
    return SmallVector<NodeList, 1>(
        map_range(part->decision->routesOf(*part->vector), plain));
  if (requirement.pair)
    return {};
  return {plain(requirement.path)};
}

bool isOneOfTooMany(const Requirement &requirement) {
  constexpr uint32_t maxVectorsTried = 1024;
  return requirement.part &&
         requirement.part->decision->vectorCount() > maxVectorsTried;
}

Claim claimOf(const Requirement &requirement, const Routes &routes) {
  Claim claim;
  for (const NodeList &path : pathsIn(requirement))
    claim.push_back({path});
  if (!requirement.pair)
    return claim;
  for (const std::vector<Path> &list : routes.of(*requirement.pair))
    claim.emplace_back(map_range(list, plain));
  return claim;
}

bool Agenda::hasWork(FunctionId id) const {
  return !project.functions[id].copies.empty() &&
         (coverage.functions[id].totals.open != 0 || audits);
}

bool Agenda::isWanted(const Requirement &requirement) const {
  return requirement.status == Status::Open ||
         (isWitnessed(requirement) && audits);
}

bool Agenda::isWitnessed(const Requirement &requirement) const {
  return requirement.status == Status::Covered &&
         any_of(requirement.tests,
                [&](TestId test) { return !coverage.tests[test].isStale; });
}

} // namespace covpath::prove
