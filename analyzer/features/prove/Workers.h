// Spreads the prover's work over child processes.

#pragma once

#include "prove/Findings.h"
#include "prove/Paths.h"

namespace covpath::prove {

/// Paths of one compiled function, sorted.
struct ProofTask {
  graph::CopyId copy;
  std::vector<std::vector<uint32_t>> paths;
};

/// Takes the number of paths that have just been decided.
using OnProgress = function_ref<void(size_t)>;

/// Answers tasks in order until the budget is spent, and returns what it
/// spent. Which it answers does not depend on the number of jobs, nor
/// without a deadline on the clock.
Work answer(std::vector<ProofTask> tasks, const Settings &settings, Work budget,
            Findings &findings, OnProgress onProgress);

} // namespace covpath::prove
