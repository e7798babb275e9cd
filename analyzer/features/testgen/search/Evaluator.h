// Runs tests of one function, and says which goals they meet.

#pragma once

#include "testgen/execute/Harness.h"
#include "testgen/search/Goal.h"

namespace covpath::testgen {

/// A test that has run, and how it did.
struct Evaluation : TestCase {
  Complexity complexity;
  uint64_t blocksRun = 0;
  llvm::BitVector met;     ///< Even if it has not answered.
  llvm::BitVector reached; ///< `Evaluator::tryFlips` says if these are met.
};

class Evaluator {
public:
  Evaluator(Harness &harness, const Goals &goals)
      : harness(harness), goals(goals),
        signature(harness.signatures[goals.tracker.entry]) {}

  /// The quick way, in a worker that has run other tests.
  Evaluation evaluate(TestCase test, bool isTracing = false);
  /// The sure way, as in `Harness::confirm`.
  Evaluation confirm(TestCase test);
  /// Runs it again for each reached goal that is one of `asked`, or whose
  /// fallback is.
  void tryFlips(Evaluation &evaluation, const llvm::BitVector &asked);

  Harness &harness;
  const Goals &goals;
  Signature &signature;
  uint64_t maxSteps = RunOptions::searchSteps;
  /// The function remembers earlier calls, so each needs a worker of its own.
  bool hasMemory = false;
  /// If it is set, a search shows it each test in place of crediting goals, and
  /// keeps those that it calls new.
  function_ref<bool(const TestCase &)> watch;

private:
  Evaluation measure(TestCase test) const;
  bool needsFreshWorker(const TestCase &test) const {
    return hasMemory || test.steps.size() > 1;
  }
};

} // namespace covpath::testgen
