// Gives tests their expected answers.

#include "testgen/select/Oracle.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// Stops at the first that answers differently, and returns false.
bool runInTurn(Harness &harness, ArrayRef<Tracker> trackers,
               ArrayRef<TestCase *> tests, bool isEachFunctionApart,
               std::vector<BitVector> &covered) {
  covered.clear();
  for (const Tracker &tracker : trackers)
    covered.emplace_back(tracker.requirements.size());
  std::optional<uint32_t> last;
  for (TestCase *test : tests) {
    if (!test->hasAnswered())
      continue;
    TestCase again = *test;
    harness.run(again, {.isFresh = !last || (isEachFunctionApart &&
                                             last != test->function()),
                        .maxSteps = UINT64_MAX});
    last = test->function();
    if (!again.answersLike(*test)) {
      test->observed() = {
          Observation::Unusable,
          "its answer depends on the calls before it, through a "
          "global or static variable"};
      return false;
    }
    for (auto [tracker, bits] : zip(trackers, covered)) {
      BitVector own = tracker.coveredBy(harness.runner.visits());
      bits |= own;
      if (tracker.entry != test->function())
        continue;
      test->covered = std::move(own);
      if (tracker.focus)
        test->causes = causesOf(tracker.witnessesIn(harness.runner.visits()));
    }
  }
  return true;
}

} // namespace

std::vector<BitVector> recordAnswers(Harness &harness,
                                     ArrayRef<Tracker> trackers,
                                     ArrayRef<TestCase *> tests) {
  for (TestCase *test : tests)
    harness.confirm(*test);
  std::vector<BitVector> covered;
  while (!runInTurn(harness, trackers, tests, /*isEachFunctionApart=*/true,
                    covered) ||
         !runInTurn(harness, trackers, tests, /*isEachFunctionApart=*/false,
                    covered))
    ;
  return covered;
}

} // namespace covpath::testgen
