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

  /// For a program that takes any input. It ends early once `patience` work has
  /// found no new path.
  Error untilStalled(uint64_t patience, Budget budget);
  /// For a program with a form. It tries the limits only once the search has
  /// had time to reach all that it can within them.
  Error withinForm(Budget budget);

  bool wasLate = false; ///< The clock has cut some work short.
  /// So it was not tried in full whether the limits give way.
  bool hasUntriedLimits = false;

private:
  Error runOne(Budget budget);
  Error widen(int round, Clock::time_point deadline);

  Explorer &explorer;
  uint64_t firstSeed;
  size_t workers;
  function_ref<bool()> isInterrupted;
  uint64_t count = 0;
  bool hasSettledOrders = false, hasSettledLimits = false;
};

} // namespace covpath::testgen::programs
