// Runs the search for a program's inputs in rounds. In each, the workers
// explore their own copies of the corpus, which are then merged.

#pragma once

#include "testgen/programs/search/Explorer.h"

namespace covpath::testgen::programs {

/// Work is counted for each worker, in about microseconds.
class Rounds {
public:
  Rounds(Explorer &explorer, uint64_t seed, size_t workers,
         function_ref<bool()> isInterrupted)
      : explorer(explorer), firstSeed(seed), workers(workers),
        isInterrupted(isInterrupted) {}

  /// For a program that takes any input. It ends once so much work has found no
  /// new path.
  Error untilStalled(uint64_t patience, Clock::time_point deadline);
  /// For a program with a form. It tries the limits only once the search has
  /// had time to reach all that it can within them.
  Error withinForm(uint64_t work, Clock::time_point deadline);

private:
  Error runOne(uint64_t work, Clock::time_point deadline);

  Explorer &explorer;
  uint64_t firstSeed;
  size_t workers;
  function_ref<bool()> isInterrupted;
  uint64_t count = 0;
  bool hasSettledOrders = false, hasSettledLimits = false;
};

} // namespace covpath::testgen::programs
