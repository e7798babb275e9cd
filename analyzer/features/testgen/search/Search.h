// Looks for tests that meet a function's goals.

#pragma once

#include "testgen/search/Adviser.h"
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
  ModelTally tally;
};

using MakeSource = std::unique_ptr<InputSource> (*)(SearchState &);
/// Each round goes to the first that takes it.
inline constexpr MakeSource usualSources[] = {makeSeeds, makeSolver,
                                              makeFuzzer};

/// Gives a language model's inputs. It is asked when the search has stalled:
/// first with null, and then with the requirements that the tests so far cover.
using Consult = function_ref<llvm::json::Array(const llvm::BitVector *covered,
                                               ArrayRef<TestCase> tests)>;

/// It tries `starts` first.
SearchResult search(Evaluator &evaluator, uint64_t randomSeed, Budget budget,
                    ArrayRef<MakeSource> sources = usualSources,
                    Consult consult = nullptr, ArrayRef<TestCase> starts = {});

bool failAlike(const Observation &a, const Observation &b);

} // namespace covpath::testgen
