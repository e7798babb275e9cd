// Spreads the prover's work over child processes.

#ifndef COVPATH_PROVE_WORKERS_H
#define COVPATH_PROVE_WORKERS_H

#include "prove/Findings.h"
#include "prove/Paths.h"

namespace covpath::prove {

/// Paths of one compiled function, sorted.
struct Question {
  store::MapId map;
  uint32_t function;
  std::vector<std::vector<uint32_t>> paths;
};

/// Takes the number of paths that have just been decided.
using OnProgress = llvm::function_ref<void(size_t)>;

/// Answers questions in order until the budget is spent, and returns what it
/// spent. Which it answers does not depend on `parallel` or on the clock.
Work answer(std::vector<Question> questions, const store::Data &data,
            size_t parallel, Work budget, Findings &findings,
            OnProgress onProgress);

} // namespace covpath::prove

#endif
