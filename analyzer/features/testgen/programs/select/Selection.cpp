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
                 combinationWeight = 1, repeatFactor = 0.3, pairWeight = 0.5,
                 costWeight = 0.01;
/// A sample then beats all but a new requirement, and a long one a short one.
constexpr double sampleBonus = 50, sizeWeight = 0.1;
constexpr size_t maxFactors = 1024, variantsPerTest = 80;
/// A mutant that so many tests kill is not tried again.
constexpr unsigned enoughKills = 2;

void putInOrder(std::vector<Candidate> &tests) {
  std::ranges::stable_sort(tests, {}, [](const Candidate &test) {
    return std::pair(std::min(test.origin, Origin::Solver), test.cost);
  });
}

bool isKill(uint32_t trait) { return Feature::kindOf(trait) == Feature::Kill; }

class Chooser {
public:
  Chooser(Explorer &explorer, const Trackers &trackers,
          Clock::time_point deadline)
      : explorer(explorer), harness(explorer.harness), trackers(trackers),
        deadline(deadline), choice{{}, BitVector(harness.builds.mutantCount)} {}

  /// The requirements and plain classes, which form the pairs.
  BitVector factorsOf(const Candidate &test) {
    BitVector factors(maxFactors);
    auto add = [&](uint32_t feature) {
      size_t index = factorIndexes.try_emplace(feature, factorIndexes.size())
                         .first->second;
      if (index < maxFactors)
        factors.set(index);
    };
    for (uint32_t requirement : test.requirements)
      add(Feature::of(Feature::Path, requirement));
    for (uint32_t trait : test.traits)
      if (!isKill(trait) && !isCombination(trait))
        add(trait);
    return factors;
  }

  double worthOf(uint32_t trait) const {
    return (isKill(trait)          ? killWeight
            : isCombination(trait) ? combinationWeight
                                   : classWeight) *
           std::pow(repeatFactor, times.lookup(trait));
  }

  double gainOf(const Candidate &test) {
    double gain = 0;
    for (uint32_t requirement : test.requirements)
      gain += covered.contains(requirement) ? 0 : requirementWeight;
    for (uint32_t trait : test.traits)
      gain += worthOf(trait);
    BitVector factors = factorsOf(test), strangers;
    size_t pairs = 0;
    for (size_t factor : factors.set_bits())
      pairs += (strangers = factors).reset(partners[factor]).count();
    return gain + pairWeight * std::sqrt(pairs) - costWeight * test.cost;
  }

  /// The search keeps the simplest input for each class. One that is in many
  /// classes at once leaves room for other tests.
  Error enrich(Candidate &test) {
    double gain = gainOf(test);
    for (size_t tries = 0; tries < variantsPerTest && Clock::now() < deadline;
         ++tries) {
      std::optional<Specimen> specimen = explorer.runVariant(test);
      if (!specimen)
        continue;
      Candidate variant{std::move(*specimen),
                        trackers.coveredBy(harness.main.visits())};
      std::vector<uint32_t> kills;
      copy_if(test.traits, std::back_inserter(kills), [&](uint32_t trait) {
        return isKill(trait) && times.lookup(trait) < enoughKills;
      });
      append_range(variant.traits, kills);
      double hope = gainOf(variant);
      for (uint32_t kill : kills)
        if (hope > gain && !harness.kills(variant, Feature::which(kill),
                                          harness.main.steps())) {
          hope -= worthOf(kill);
          std::erase(variant.traits, kill);
        }
      if (hope > gain &&
          !COVPATH_TRY(harness.objectionTo(variant.input, variant.output)))
        std::tie(test, gain) = std::pair(std::move(variant), hope);
    }
    return Error::success();
  }

  bool addsCoverage(const Candidate &test) const {
    return any_of(test.requirements,
                  [&](uint32_t one) { return !covered.contains(one); });
  }

  void take(Candidate test) {
    covered.insert(test.requirements.begin(), test.requirements.end());
    if (harness.mutated)
      addKills(test);
    BitVector factors = factorsOf(test);
    for (size_t factor : factors.set_bits())
      partners[factor] |= factors;
    for (uint32_t trait : test.traits) {
      ++times[trait];
      if (isKill(trait))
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

  Explorer &explorer;
  Harness &harness;
  const Trackers &trackers;
  Clock::time_point deadline;
  Choice choice;
  DenseSet<uint32_t> covered, killable;
  DenseMap<uint32_t, unsigned> times;
  DenseMap<uint32_t, size_t> factorIndexes;
  /// For each factor, those with which it has met in a test.
  std::vector<BitVector> partners{maxFactors};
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

Expected<Choice> chooseStrongest(std::vector<Candidate> candidates, size_t most,
                                 Explorer &explorer, const Trackers &trackers,
                                 Clock::time_point deadline) {
  Chooser chooser(explorer, trackers, deadline);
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
    bool wantsSample = tests.size() >= most - most / 5;
    auto gains = to_vector(map_range(candidates, [&](const Candidate &test) {
      return chooser.gainOf(test) +
             (wantsSample && test.isSample
                  ? sampleBonus + sizeWeight * std::min(test.cost, 150U)
                  : 0);
    }));
    auto *greatest = std::ranges::max_element(gains);
    if (*greatest < combinationWeight / 2)
      break;
    auto best = candidates.begin() + (greatest - gains.begin());
    if (best->origin > Origin::Model && !(wantsSample && best->isSample) &&
        !best->tokens.empty())
      COVPATH_TRY(chooser.enrich(*best));
    if (!is_contained(map_range(tests, std::mem_fn(&Candidate::input)),
                      best->input))
      chooser.take(std::move(*best));
    candidates.erase(best);
  }
  putInOrder(tests);
  return std::move(chooser.choice);
}

} // namespace covpath::testgen::programs
