// Chooses the tests of a whole program from what the search has found.

#include "testgen/programs/select/Selection.h"

#include "cover/Cover.h"
#include "testgen/programs/search/Classes.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

constexpr double coverSeconds = 2;
/// Beside the bytes of its input.
constexpr uint64_t testCost = 200;
constexpr double requirementWeight = 100, killWeight = 10, classWeight = 2,
                 combinationWeight = 1, repeatFactor = 0.3;
/// A mutant that so many tests kill is not tried again.
constexpr unsigned enoughKills = 2;

void putInOrder(std::vector<Candidate> &tests) {
  std::ranges::stable_sort(tests, {}, [](const Candidate &test) {
    return std::pair(std::min(test.origin, Origin::Solver), test.cost);
  });
}

class Chooser {
public:
  Chooser(Harness &harness, Clock::time_point deadline)
      : harness(harness), deadline(deadline),
        choice{{}, BitVector(harness.builds.mutantCount)} {}

  double gainOf(const Candidate &test) const {
    double gain = 0;
    for (uint32_t requirement : test.requirements)
      gain += covered.contains(requirement) ? 0 : requirementWeight;
    for (uint32_t trait : test.traits)
      gain += (Feature::kindOf(trait) == Feature::Kill ? killWeight
               : isCombination(trait)                  ? combinationWeight
                                                       : classWeight) *
              std::pow(repeatFactor, times.lookup(trait));
    return gain;
  }

  bool addsCoverage(const Candidate &test) const {
    return any_of(test.requirements,
                  [&](uint32_t one) { return !covered.contains(one); });
  }

  void take(Candidate test) {
    covered.insert(test.requirements.begin(), test.requirements.end());
    if (harness.mutated)
      addKills(test);
    for (uint32_t trait : test.traits) {
      ++times[trait];
      if (Feature::kindOf(trait) == Feature::Kill)
        choice.killed.set(Feature::which(trait));
    }
    choice.tests.push_back(std::move(test));
  }

  /// The search has tried only some mutants on each input.
  void addKills(Candidate &test) {
    Runner &runner = *harness.mutated;
    runner.run(test.input, {2 * harness.rules.maxSteps});
    uint64_t steps = runner.steps();
    for (uint32_t mutant : runner.infected().vec())
      if (uint32_t kill = Feature::of(Feature::Kill, mutant);
          killable.contains(kill) && times.lookup(kill) < enoughKills &&
          !is_contained(test.traits, kill) && Clock::now() < deadline &&
          harness.kills(test, mutant, steps))
        test.traits.push_back(kill);
  }

  Harness &harness;
  Clock::time_point deadline;
  Choice choice;
  DenseSet<uint32_t> covered, killable;
  DenseMap<uint32_t, unsigned> times;
};

} // namespace

std::vector<Candidate> candidatesOf(ArrayRef<const Specimen *> specimens,
                                    Harness &harness,
                                    const Trackers &trackers) {
  std::vector<Candidate> candidates;
  for (const Specimen *specimen : specimens)
    if (harness.main
            .run(specimen->input, {harness.rules.maxSteps, /*isTracing=*/true})
            .gives(specimen->output))
      candidates.push_back({*specimen,
                            trackers.coveredBy(harness.main.visits()),
                            specimen->origin == Origin::Example});
  return candidates;
}

Choice chooseFewest(ArrayRef<Candidate> candidates) {
  cover::Problem problem;
  std::map<uint32_t, cover::Items> rows;
  for (auto [index, test] : enumerate(candidates)) {
    problem.costs.push_back(testCost + std::min<uint64_t>(test.cost, testCost));
    problem.isPreferred.push_back(false);
    if (test.isPinned)
      problem.pinned.push_back(index);
    for (uint32_t requirement : test.requirements)
      rows[requirement].push_back(index);
  }
  append_range(problem.rows, make_second_range(rows));
  cover::Solution solution = cover::solve(std::move(problem), coverSeconds);
  Choice choice;
  for (auto [index, test] : enumerate(candidates))
    if (solution.isKept[index])
      choice.tests.push_back(test);
  putInOrder(choice.tests);
  return choice;
}

Choice chooseStrongest(std::vector<Candidate> candidates, size_t most,
                       Harness &harness, Clock::time_point deadline) {
  Chooser chooser(harness, deadline);
  for (const Candidate &test : candidates)
    chooser.killable.insert(test.traits.begin(), test.traits.end());
  putInOrder(candidates);
  std::vector<Candidate> &tests = chooser.choice.tests;
  // A model's inputs are the more natural, so they get the first turn.
  for (bool wantsPinned : {true, false})
    std::erase_if(candidates, [&](const Candidate &test) {
      bool isTaken = wantsPinned ? test.isPinned
                                 : test.origin == Origin::Model &&
                                       tests.size() < most &&
                                       chooser.addsCoverage(test);
      if (isTaken)
        chooser.take(test);
      return isTaken;
    });
  while (tests.size() < most && !candidates.empty()) {
    auto best =
        std::ranges::max_element(candidates, {}, [&](const Candidate &test) {
          return chooser.gainOf(test);
        });
    if (chooser.gainOf(*best) < combinationWeight)
      break;
    chooser.take(std::move(*best));
    candidates.erase(best);
  }
  putInOrder(tests);
  return std::move(chooser.choice);
}

} // namespace covpath::testgen::programs
