// Picks the few tests that are written, and the failures that become findings.

#include "testgen/select/Minimize.h"

#include "cover/Cover.h"
#include "testgen/select/Diversify.h"
#include "testgen/select/Shrink.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// In the units of `Complexity`. So an input that is very hard to read may give
/// way to two.
constexpr uint64_t testCost = 400;
constexpr double coverSeconds = 20;
constexpr size_t shrinkTries = 600, failureTries = 150, hangTries = 25;

using Evaluations = std::vector<Evaluation>;

/// A model's input is preferred, and is kept as it is.
bool isNatural(const TestCase &test) { return test.origin == "model"; }

bool holdsAll(const BitVector &all, BitVector some) {
  return some.reset(all).none();
}

/// The goals that no other test meets.
BitVector dutiesOf(const Evaluation &test, const Evaluations &tests) {
  BitVector duties = test.met;
  for (const Evaluation &other : tests)
    if (&other != &test)
      duties.reset(other.met);
  return duties;
}

/// Names each goal at the first test that meets it. Outputs are named only
/// where there is no comparison to name.
void addComments(const Goals &goals, Evaluations &tests) {
  BitVector told(goals.size());
  for (Evaluation &test : tests) {
    std::set<StringRef> topics;
    std::vector<std::string> outputs;
    for (size_t index : test.met.set_bits())
      if (const Goal &goal = goals[index];
          !goal.requirement && !told[index] && topics.insert(goal.topic).second)
        (goal.comparison ? test.comment : outputs)
            .push_back(goal.topic + goal.detail);
    told |= test.met;
    if (test.comment.empty())
      test.comment = outputs;
  }
}

class Minimizer {
public:
  Minimizer(Evaluator &evaluator, Budget budget)
      : evaluator(evaluator), goals(evaluator.goals), budget(budget),
        end(evaluator.harness.work() + budget.work),
        wanted(goals.size(), true) {}

  Evaluations run(ArrayRef<TestCase> candidates) {
    Evaluations tests;
    for (const TestCase &candidate : candidates)
      if (std::optional<Evaluation> test = measure(candidate))
        tests.push_back(std::move(*test));
    Evaluations spares = tests;
    // Where there are tests already, a new one must cover more.
    std::erase_if(tests, [&](const Evaluation &test) {
      return !goals.isUntested && !goals.hasRequirement(test.met);
    });
    dropFallbacks(tests);
    Evaluations all = tests;
    for (int round = 0; round < 2; ++round) {
      tests = cheapestCover(all);
      for (Evaluation &test : tests)
        if (improve(test, tests, /*diversifies=*/false))
          all.push_back(test);
    }
    tests = cheapestCover(tests);
    for (Evaluation &test : tests)
      improve(test, tests, /*diversifies=*/true);
    tests = cheapestCover(tests);
    std::ranges::stable_sort(tests, {}, [&](const Evaluation &test) {
      return static_cast<unsigned>(dutiesOf(test, tests).find_first());
    });
    addContrast(tests, spares);
    addComments(goals, tests);
    return tests;
  }

private:
  /// Tests that all expect one answer would pass a function that ignores its
  /// input.
  void addContrast(Evaluations &tests, Evaluations &spares) const {
    auto isUsual = [&](const Evaluation &test) {
      return test.answer() == tests.front().answer();
    };
    if (goals.isUntested || tests.size() < 2 || !all_of(tests, isUsual))
      return;
    std::erase_if(spares, isUsual);
    if (!spares.empty())
      tests.push_back(
          *std::ranges::min_element(spares, {}, [](const Evaluation &test) {
            return test.complexity.cost;
          }));
  }

  std::optional<Evaluation> measure(const TestCase &candidate) {
    Evaluation test = evaluator.confirm(candidate);
    if (!test.hasAnswered())
      return std::nullopt;
    evaluator.tryFlips(test, wanted);
    test.met &= wanted;
    for (size_t goal : test.met.set_bits())
      if (!test.met[goals[goal].evidence.value_or(goal)])
        test.met.reset(goal);
    return test;
  }

  /// A wrong answer shows a changed comparison more surely than a crash does.
  void dropFallbacks(Evaluations &tests) {
    for (const Evaluation &test : tests)
      for (size_t goal : test.met.set_bits())
        if (std::optional<size_t> weaker = goals[goal].fallback)
          wanted.reset(*weaker);
    for (Evaluation &test : tests)
      test.met &= wanted;
  }

  Evaluations cheapestCover(const Evaluations &tests) const {
    cover::Problem problem{.rows = std::vector<cover::Items>(goals.size())};
    for (auto [index, test] : enumerate(tests)) {
      problem.costs.push_back(
          isNatural(test) ? testCost - 1 : testCost + test.complexity.cost);
      for (size_t goal : test.met.set_bits())
        problem.rows[goal].push_back(index);
    }
    problem.isPreferred.resize(tests.size());
    std::erase(problem.rows, cover::Items());
    cover::Solution solution = cover::solve(std::move(problem), coverSeconds);
    Evaluations kept;
    for (auto [index, test] : enumerate(tests))
      if (solution.isKept[index])
        kept.push_back(test);
    return kept;
  }

  /// Nothing unless the test does the duties.
  std::optional<Answer> answerOf(const TestCase &candidate,
                                 const BitVector &duties, bool isSure) {
    if (evaluator.harness.work() > end || budget.isLate())
      return std::nullopt;
    Evaluation test =
        isSure ? evaluator.confirm(candidate) : evaluator.evaluate(candidate);
    BitVector possible = test.met;
    for (size_t goal : test.reached.set_bits())
      possible.set(goal).set(*goals[goal].fallback);
    if (!test.hasAnswered() || !holdsAll(possible, duties))
      return std::nullopt;
    evaluator.tryFlips(test, duties);
    return holdsAll(test.met, duties) ? std::optional(test.answer())
                                      : std::nullopt;
  }

  /// Returns whether the test has changed.
  bool improve(Evaluation &test, const Evaluations &tests, bool diversifies) {
    if (isNatural(test))
      return false;
    BitVector duties = dutiesOf(test, tests);
    for (size_t goal : duties.set_bits())
      duties.set(goals[goal].evidence.value_or(goal));
    if (!goals.isUntested && !goals.hasRequirement(duties))
      duties.set(test.met.find_first());
    // The quick way can lead to an input that UBSan rejects.
    for (bool isSure : {false, true}) {
      auto answerTo = [&](const DataValue &input) {
        return answerOf(test.with(input), duties, isSure);
      };
      auto willDo = [&](const DataValue &input) {
        return answerTo(input).has_value();
      };
      DataValue input = diversifies
                            ? diversify(evaluator.signature, test.input(),
                                        test.answer(), answerTo)
                            : shrink(evaluator.signature, test.input(),
                                     shrinkTries / (isSure ? 10 : 1), willDo);
      if (input == test.input())
        return false;
      if (std::optional<Evaluation> better = measure(test.with(input));
          better && holdsAll(better->met, duties)) {
        test = std::move(*better);
        return true;
      }
    }
    return false;
  }

  Evaluator &evaluator;
  const Goals &goals;
  Budget budget;
  uint64_t end;
  BitVector wanted;
};

} // namespace

std::vector<TestCase> minimize(Evaluator &evaluator,
                               ArrayRef<TestCase> candidates, Budget budget) {
  Evaluations tests = Minimizer(evaluator, budget).run(candidates);
  return {tests.begin(), tests.end()};
}

std::vector<TestCase> confirmFailures(Evaluator &evaluator,
                                      ArrayRef<Evaluation> failures) {
  std::vector<TestCase> confirmed;
  for (const Evaluation &failure : failures) {
    bool isSlow = failure.observed().kind == Observation::TooLong;
    // One that the clock has stopped would take as long at each try.
    size_t tries = !isSlow                                  ? failureTries
                   : failure.blocksRun > evaluator.maxSteps ? hangTries
                                                            : 0;
    TestCase test = failure.with(shrink(
        evaluator.signature, failure.input(), tries,
        [&](const DataValue &input) {
          return failAlike(evaluator.confirm(failure.with(input)).observed(),
                           failure.observed());
        }));
    evaluator.harness.confirm(test);
    if (!test.hasAnswered() && none_of(confirmed, [&](const TestCase &other) {
          return failAlike(test.observed(), other.observed());
        }))
      confirmed.push_back(std::move(test));
  }
  return confirmed;
}

} // namespace covpath::testgen
