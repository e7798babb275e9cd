// Picks the few inputs that become tests, and the failures that become
// findings.

#include "generate/Choice.h"

#include "generate/Enliven.h"
#include "generate/Shrinker.h"
#include "prune/Cover.h"

using namespace llvm;
using covpath::harness::Outcome;
using covpath::signature::Answer;
using covpath::signature::DataValue;

namespace covpath::generate {
namespace {

/// In the units of `Plainness`. So an input that is very hard to read may give
/// way to two.
constexpr uint64_t testCost = 400;
constexpr double pruningSeconds = 20;
constexpr size_t shrinkTries = 600, failureTries = 150, hangTries = 25;

class Chooser {
public:
  Chooser(Prober &prober, Allowance allowance)
      : prober(prober), goals(prober.goals), allowance(allowance),
        end(prober.bench.work() + allowance.work), wanted(goals.wanted) {}

  std::vector<Probe> choose(ArrayRef<DataValue> inputs) {
    std::vector<Probe> tests;
    for (const DataValue &input : inputs)
      if (std::optional<Probe> probe = measure(input))
        tests.push_back(std::move(*probe));
    std::vector<Probe> spares = tests;
    std::erase_if(tests, [&](const Probe &test) { return !isWelcome(test); });
    dropLesserGoals(tests);
    std::vector<Probe> all = tests;
    for (int round = 0; round < 2; ++round) {
      tests = prune(all);
      for (Probe &test : tests)
        if (improve(test, tests, /*enlivens=*/false))
          all.push_back(test);
    }
    tests = prune(tests);
    for (Probe &test : tests)
      improve(test, tests, /*enlivens=*/true);
    tests = prune(tests);
    std::ranges::stable_sort(tests, {}, [&](const Probe &test) {
      return static_cast<unsigned>(dutiesOf(test, tests).find_first());
    });
    addContrast(tests, spares);
    return tests;
  }

private:
  /// Existing tests may well have tried the boundaries of what they cover, so a
  /// new one must cover more.
  bool isWelcome(const Probe &test) const {
    return goals.isUntested ||
           test.met.find_first_in(0, goals.requirementCount()) >= 0;
  }

  /// The goal which shows that a test's place on a boundary matters to its
  /// answer, if the test needs that to count.
  std::optional<size_t> proofOf(size_t goal) const {
    if (goals.isUntested || !goals.isOfBoundary(goal) ||
        goals.aimOf(goal) >= Goals::Aim::Decides)
      return std::nullopt;
    size_t proof =
        goals.goalOf(&goals.boundaryOf(goal) - goals.boundaries.data(),
                     Goals::Aim::Decides, goals.relationOf(goal));
    return wanted[proof] ? std::optional(proof) : std::nullopt;
  }

  /// Tests that all expect one answer would pass a function that ignores its
  /// input.
  void addContrast(std::vector<Probe> &tests,
                   std::vector<Probe> &spares) const {
    auto isUsual = [&](const Probe &test) {
      return test.outcome.answer == tests.front().outcome.answer;
    };
    if (goals.isUntested || tests.size() < 2 || !all_of(tests, isUsual))
      return;
    std::erase_if(spares, isUsual);
    if (!spares.empty())
      tests.push_back(*std::ranges::min_element(
          spares, {}, [](const Probe &test) { return test.plainness.cost; }));
  }

  std::optional<Probe> measure(const DataValue &input) {
    Probe probe = prober.confirm(input);
    if (!probe.hasAnswered())
      return std::nullopt;
    prober.flip(probe, wanted);
    probe.met &= wanted;
    for (size_t goal : probe.met.set_bits())
      if (std::optional<size_t> proof = proofOf(goal);
          proof && !probe.met[*proof])
        probe.met.reset(goal);
    return probe;
  }

  /// A wrong answer shows a changed comparison more surely than a crash does.
  void dropLesserGoals(std::vector<Probe> &tests) {
    for (const Probe &test : tests)
      for (size_t goal : test.met.set_bits())
        if (goals.decides(goal))
          wanted.reset(Goals::breaksOf(goal));
    for (Probe &test : tests)
      test.met &= wanted;
  }

  std::vector<Probe> prune(const std::vector<Probe> &tests) const {
    prune::Problem problem;
    std::vector<prune::Items> rows(goals.size());
    for (auto [index, test] : enumerate(tests)) {
      problem.costs.push_back(testCost + test.plainness.cost);
      for (size_t goal : test.met.set_bits())
        rows[goal].push_back(index);
    }
    problem.isPreferred.resize(tests.size());
    copy_if(rows, std::back_inserter(problem.rows),
            [](const prune::Items &row) { return !row.empty(); });
    prune::Solution solution = prune::solve(std::move(problem), pruningSeconds);
    std::vector<Probe> kept;
    for (auto [index, test] : enumerate(tests))
      if (solution.isKept[index])
        kept.push_back(test);
    return kept;
  }

  /// The goals that no other test meets.
  static BitVector dutiesOf(const Probe &test,
                            const std::vector<Probe> &tests) {
    BitVector duties = test.met;
    for (const Probe &other : tests)
      if (&other != &test)
        duties.reset(other.met);
    return duties;
  }

  /// Nothing unless the input does the duties.
  std::optional<Answer> answerTo(const DataValue &input,
                                 const BitVector &duties, bool isSure) {
    if (prober.bench.work() > end || allowance.isLate())
      return std::nullopt;
    Probe probe = isSure ? prober.confirm(input) : prober.probe(input);
    BitVector possible = probe.met;
    for (size_t goal : probe.flips.set_bits())
      possible.set(goal).set(Goals::breaksOf(goal));
    if (!probe.hasAnswered() || !covers(possible, duties))
      return std::nullopt;
    prober.flip(probe, duties);
    return covers(probe.met, duties) ? std::optional(probe.outcome.answer)
                                     : std::nullopt;
  }

  /// Returns whether the test has changed.
  bool improve(Probe &test, const std::vector<Probe> &tests, bool enlivens) {
    BitVector duties = dutiesOf(test, tests);
    for (size_t goal : duties.set_bits())
      if (std::optional<size_t> proof = proofOf(goal))
        duties.set(*proof);
    if (!goals.isUntested &&
        duties.find_first_in(0, goals.requirementCount()) < 0)
      duties.set(test.met.find_first());
    const signature::DataType &arguments = prober.signature.arguments;
    // The quick way can lead to an input that UBSan rejects.
    for (bool isSure : {false, true}) {
      auto answer = [&](const DataValue &input) {
        return answerTo(input, duties, isSure);
      };
      DataValue input =
          enlivens
              ? enliven(arguments, test.input, test.outcome.answer, answer)
              : shrink(arguments, test.input, shrinkTries / (isSure ? 10 : 1),
                       [&](const DataValue &changed) {
                         return answer(changed).has_value();
                       });
      if (input == test.input)
        return false;
      if (std::optional<Probe> probe = measure(input);
          probe && covers(probe->met, duties)) {
        test = std::move(*probe);
        return true;
      }
    }
    return false;
  }

  static bool covers(const BitVector &met, BitVector duties) {
    return duties.reset(met).none();
  }

  Prober &prober;
  const Goals &goals;
  Allowance allowance;
  uint64_t end;
  BitVector wanted;
};

} // namespace

std::vector<Probe> chooseTests(Prober &prober, ArrayRef<DataValue> inputs,
                               Allowance allowance) {
  return Chooser(prober, allowance).choose(inputs);
}

std::vector<Probe> confirmFailures(Prober &prober, ArrayRef<Probe> failures) {
  std::vector<Probe> confirmed;
  for (const Probe &failure : failures) {
    bool isSlow = failure.outcome.kind == Outcome::TooLong;
    // One that the clock has stopped would take as long at each try.
    size_t tries = !isSlow                           ? failureTries
                   : failure.steps > prober.maxSteps ? hangTries
                                                     : 0;
    DataValue input = shrink(prober.signature.arguments, failure.input, tries,
                             [&](const DataValue &changed) {
                               return failAlike(prober.confirm(changed).outcome,
                                                failure.outcome);
                             });
    uint64_t usual = std::exchange(prober.maxSteps, UINT64_MAX);
    Probe probe = prober.confirm(input);
    prober.maxSteps = usual;
    if (!probe.hasAnswered() && none_of(confirmed, [&](const Probe &other) {
          return failAlike(probe.outcome, other.outcome);
        }))
      confirmed.push_back(std::move(probe));
  }
  return confirmed;
}

} // namespace covpath::generate
