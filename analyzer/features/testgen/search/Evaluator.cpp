// Runs tests of one function, and says which goals they meet.

#include "testgen/search/Evaluator.h"

using namespace llvm;

namespace covpath::testgen {

Evaluation Evaluator::measure(TestCase test) const {
  const Runner &runner = harness.runner;
  Complexity complexity = complexityOf(signature, test.input());
  Evaluation result{std::move(test), complexity, runner.shared().reply.steps,
                    BitVector(goals.size()), BitVector(goals.size())};
  Execution execution{result, runner, goals.tracker.coveredBy(runner.visits()),
                      complexity.oddity};
  for (size_t goal = 0; goal < goals.size(); ++goal)
    if (Goal::Progress progress = goals[goal].progress(execution))
      (progress == Goal::Met ? result.met : result.reached).set(goal);
  return result;
}

Evaluation Evaluator::evaluate(TestCase test, bool isTracing) {
  harness.run(test, {needsFreshWorker(test), isTracing, maxSteps});
  return measure(std::move(test));
}

Evaluation Evaluator::confirm(TestCase test) {
  harness.confirm(test, maxSteps);
  return measure(std::move(test));
}

void Evaluator::tryFlips(Evaluation &evaluation, const BitVector &asked) {
  for (size_t index : evaluation.reached.set_bits()) {
    const Goal &goal = goals[index];
    COVPATH_ASSERT(goal.fallback, "a goal with a flip needs a fallback");
    if (!asked[index] && !asked[*goal.fallback])
      continue;
    TestCase flipped = evaluation.with(evaluation.input());
    harness.run(flipped, {needsFreshWorker(flipped), false,
                          4 * evaluation.blocksRun + 500, goal.flip});
    if (!flipped.answersLike(evaluation))
      evaluation.met.set(flipped.hasAnswered() ? index : *goal.fallback);
  }
}

} // namespace covpath::testgen
