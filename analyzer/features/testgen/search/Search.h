// Looks for tests that meet a function's goals.

#pragma once

#include "testgen/search/InputSource.h"

namespace covpath::testgen {

enum class StopReason : uint8_t {
  Settled, ///< Nothing is open, or progress has ceased.
  BudgetSpent,
  Late,
  Crashed,
  Last = Crashed
};

struct SearchResult {
  std::vector<TestCase> tests; ///< Together they meet all that was met.
  /// The simplest for each place and kind of failure.
  std::vector<Evaluation> failures;
  StopReason stop = StopReason::Settled;
};

using MakeSource = std::unique_ptr<InputSource> (*)(SearchState &);
/// Each round goes to the first that takes it.
inline constexpr MakeSource usualSources[] = {makeSeeds, makeSolver,
                                              makeFuzzer};

SearchResult search(Evaluator &evaluator, uint64_t randomSeed, Budget budget,
                    ArrayRef<MakeSource> sources = usualSources);

bool failAlike(const Observation &a, const Observation &b);

} // namespace covpath::testgen
