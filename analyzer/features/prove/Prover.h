// Proves which of a project's requirements are infeasible.

#pragma once

#include "coverage/Coverage.h"

#include <chrono>

namespace covpath::prove {

struct Settings {
  /// In units of about a second of one core. None means no limit.
  std::optional<double> budget;
  size_t parallel = 1;
  /// What is undecided by then stays so. The results then depend on the clock.
  std::chrono::steady_clock::time_point deadline =
      std::chrono::steady_clock::time_point::max();
  /// Also try the covered requirements.
  bool audits = false;
  /// Takes how many paths have been decided, and how many there are.
  function_ref<void(size_t, size_t)> onProgress;
};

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
