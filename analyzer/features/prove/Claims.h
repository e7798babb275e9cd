// Which requirements the prover tries, and what it must show for each.

#pragma once

#include "coverage/Coverage.h"
#include "prove/Routes.h"

namespace covpath::prove {

using NodeList = std::vector<uint32_t>;
/// A requirement is infeasible if all paths of one of these lists are.
using Claim = SmallVector<SmallVector<NodeList, 1>, 1>;

NodeList plain(const Path &path);
/// The paths that each call runs which covers it. None for a def-use pair.
SmallVector<NodeList, 1> pathsIn(const Requirement &requirement);
/// Its decision has so many vectors that only their short parts are tried.
bool isOneOfTooMany(const Requirement &requirement);
Claim claimOf(const Requirement &requirement, const Routes &routes);

/// The open requirements are tried, and in an audit the covered ones too.
struct Agenda {
  const graph::Project &project;
  const Coverage &coverage;
  bool audits;

  bool hasWork(FunctionId id) const;
  bool isWanted(const Requirement &requirement) const;
  /// A test that ran an older callee or caller shows nothing about a proof.
  bool isWitnessed(const Requirement &requirement) const;
};

} // namespace covpath::prove
