// Runs tests of one function, and says which goals they meet.

#include "testgen/search/Evaluator.h"

#include "testgen/search/Callers.h"

using namespace llvm;

namespace covpath::testgen {

Evaluation Evaluator::measure(TestCase test) const {
  const Runner &runner = harness.runner;
  BitVector covered = goals.tracker.coveredBy(runner.visits());
  // Bounds alone miss what the callers ensure of several arguments together.
  if (!isPassable(signature, test.input()) ||
      any_of(covered.set_bits(), [&](size_t index) {
        return goals.tracker.requirements[index].scope !=
               format::Scope::Function;
      }))
    test.observed() = {Observation::Illegal,
                       "no caller passes that. --any-arguments allows it"};
  Complexity complexity = complexityOf(signature, test.input());
  Evaluation result{std::move(test), complexity, runner.shared().reply.steps,
                    BitVector(goals.size()), BitVector(goals.size())};
  Execution execution{result, runner, std::move(covered), complexity.oddity};
  if (goals.tracker.focus && goals.tracker.witnessesIn(runner.visits()).empty())
    return result;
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
