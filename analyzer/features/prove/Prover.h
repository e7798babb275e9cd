// Proves which of a project's requirements are infeasible.

#pragma once

#include "coverage/Coverage.h"
#include "prove/Settings.h"

namespace covpath::prove {

struct FalseProof {
  RequirementId requirement;
  std::string reason;
};

/// Marks open requirements as infeasible, or says why they stay open, and finds
/// the dead code. It keeps its results in one of `folders`.
std::vector<FalseProof> proveCoverage(const store::Data &data,
                                      const graph::Project &project,
                                      ArrayRef<std::string> folders,
                                      const Settings &settings,
                                      Coverage &coverage, Notes &notes);

} // namespace covpath::prove
