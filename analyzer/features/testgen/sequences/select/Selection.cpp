// Chooses, from what a search has found, a few tests that meet all its goals.

#include "testgen/sequences/select/Selection.h"

#include "cover/Cover.h"
#include "process/Workers.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// A test that is dropped leaves its goals to the next pass.
constexpr int passes = 4;
constexpr double coverSeconds = 2;
constexpr size_t shrinkingTries = 500, maxFaults = 60;
/// Besides its calls, each test has a name and a comment to read.
constexpr uint64_t testCost = 200;

DenseSet<uint32_t> goalsOf(ArrayRef<Test> tests) {
  DenseSet<uint32_t> met;
  for (const Test &test : tests)
    met.insert(test.goals.begin(), test.goals.end());
  return met;
}

/// The indexes of the cheapest tests that together meet what all of them do;
/// the simplest first.
std::vector<size_t> cheapestCover(const Interface &interface,
                                  ArrayRef<Test> tests) {
  cover::Problem problem;
  std::map<uint32_t, cover::Items> rows;
  for (auto [index, test] : enumerate(tests)) {
    // One long test is harder to read than two short ones.
    problem.costs.push_back(testCost + costOf(interface, test.calls) +
                            3 * test.calls.size() * test.calls.size());
    problem.isPreferred.push_back(false);
    for (uint32_t goal : test.goals)
      rows[goal].push_back(index);
  }
  append_range(problem.rows, make_second_range(rows));
  std::vector<size_t> chosen;
  cover::Solution solution = cover::solve(problem, coverSeconds);
  copy_if(seq(tests.size()), std::back_inserter(chosen),
          [&](size_t index) { return solution.isKept[index]; });
  std::ranges::stable_sort(chosen, {},
                           [&](size_t index) { return problem.costs[index]; });
  return chosen;
}

/// Calls that share no variable make tests of their own. The whole stays a
/// candidate only if it does more than those, as it may through a global.
std::vector<Test> candidatesFrom(Oracle &oracle, const Sequence &calls,
                                 const BitVector &mutants) {
  std::vector<Test> tests;
  IntEqClasses related = relatedCalls(calls);
  unsigned count = related.getNumClasses();
  for (unsigned part = 0; part < count && count > 1; ++part) {
    BitVector others;
    for (size_t index : seq(calls.size()))
      others.push_back(related[index] != part);
    if (auto test = oracle.evaluate(without(calls, others), mutants))
      tests.push_back(std::move(*test));
  }
  DenseSet<uint32_t> met = goalsOf(tests);
  if (auto whole = oracle.evaluate(calls, mutants)) {
    std::erase_if(whole->goals,
                  [&](uint32_t goal) { return met.contains(goal); });
    if (!whole->goals.empty())
      tests.push_back(std::move(*whole));
  }
  return tests;
}

/// Shares the time that is left among the tasks that are left.
class Pace {
public:
  Pace(size_t count, size_t parallel, Clock::time_point deadline)
      : count(count), parallel(parallel), deadline(deadline) {}

  /// For the task of this index, by what the earlier ones have taken.
  size_t tries(size_t index) {
    double share = secondsUntil(deadline) * static_cast<double>(parallel) /
                   static_cast<double>(count - index + parallel);
    if (share <= 0)
      return 0;
    if (triesGiven == 0)
      start = Clock::now();
    double perTry = triesGiven == 0 ? 0 : -secondsUntil(start) / triesGiven;
    double given =
        std::clamp<double>(share / (perTry + 1e-9), 10, shrinkingTries);
    triesGiven += given;
    return static_cast<size_t>(given);
  }

private:
  size_t count, parallel;
  Clock::time_point deadline, start;
  double triesGiven = 0;
};

} // namespace

Selection::Selection(const Library &library, Goals &goals, size_t mutantCount,
                     size_t parallel)
    : library(library), goals(goals), mutantCount(mutantCount),
      parallel(parallel) {}

template <typename Reply>
Expected<std::vector<Reply>>
Selection::inParallel(size_t count,
                      function_ref<Reply(Oracle &, size_t)> task) const {
  std::vector<Reply> replies(count);
  std::string cause;
  process::runTasks<Reply>(
      std::min(count, parallel), {0, parallel},
      [&](size_t first, process::Send<Reply> send) -> Error {
        Oracle oracle(COVPATH_TRY(Harness::start(library, true)), goals);
        for (size_t index = first; index < count; index += parallel)
          send(task(oracle, index));
        return Error::success();
      },
      [&](size_t first, process::TaskResult<Reply> result) {
        for (auto [number, reply] : enumerate(result.replies))
          replies[first + number * parallel] = std::move(reply);
        cause += result.failure;
        return true;
      });
  if (!cause.empty())
    return failure("choosing the tests has failed: {}", cause);
  return replies;
}

BitVector Selection::livingMutants() const {
  BitVector living(mutantCount);
  for (uint32_t mutant : library.mutants)
    living.set(mutant);
  for (uint32_t goal : goalsOf(tests))
    if (Goal::kindOf(goal) == Goal::Kill)
      living.reset(Goal::which(goal));
  return living;
}

/// Takes the ones that it tries out of `candidates`.
Error Selection::addPolished(std::vector<Test> &candidates,
                             const Observers &observers,
                             Clock::time_point deadline) {
  DenseSet<uint32_t> met = goalsOf(tests);
  std::vector<Test> open = candidates;
  for (Test &test : open)
    std::erase_if(test.goals,
                  [&](uint32_t goal) { return met.contains(goal); });
  std::vector<size_t> chosen = cheapestCover(library.interface, open);
  for (size_t index : chosen) {
    std::erase_if(open[index].goals,
                  [&](uint32_t goal) { return !met.insert(goal).second; });
    candidates[index].goals.clear();
  }
  BitVector living = livingMutants();
  Pace pace(chosen.size(), parallel, deadline);
  for (Oracle::Verdict &verdict : COVPATH_TRY(inParallel<Oracle::Verdict>(
           chosen.size(), [&](Oracle &oracle, size_t index) {
             const Test &test = open[chosen[index]];
             size_t tries = pace.tries(index);
             Oracle::Verdict verdict = oracle.polish(
                 test.body(), test.goals, {observers, living, tries});
             verdict.test.isRough &= tries < shrinkingTries;
             // Late, it is enough to know one test that kills a mutant.
             if (Clock::now() > deadline)
               for (uint32_t goal : verdict.test.goals)
                 if (Goal::kindOf(goal) == Goal::Kill)
                   living.reset(Goal::which(goal));
             return verdict;
           }))) {
    if (!verdict.test.calls.empty())
      tests.push_back(std::move(verdict.test));
    if (!verdict.fault.calls.empty())
      faults.push_back(std::move(verdict.fault));
  }
  if (chosen.empty()) {
    candidates.clear();
    return Error::success();
  }
  Runner runner = COVPATH_TRY(Runner::start(library, library.main));
  dropOrderDependent(runner, tests);
  return Error::success();
}

Error Selection::add(ArrayRef<const Specimen *> specimens,
                     const Observers &observers, Clock::time_point deadline) {
  // Before there are tests, all mutants live, and trying them would take long.
  BitVector living = tests.empty() ? BitVector() : livingMutants();
  Clock::time_point half = after(secondsUntil(deadline) / 2);
  auto lists = COVPATH_TRY(inParallel<std::vector<Test>>(
      specimens.size(), [&](Oracle &oracle, size_t index) {
        BitVector tried = living;
        if (Clock::now() > half && !tried.empty()) {
          tried.reset();
          for (uint32_t feature : specimens[index]->features)
            if (Feature::kindOf(feature) == Feature::Kill)
              tried.set(Feature::which(feature));
        }
        return candidatesFrom(oracle, specimens[index]->calls, tried);
      }));
  std::vector<Test> candidates;
  for (std::vector<Test> &list : lists)
    std::ranges::move(list, std::back_inserter(candidates));
  for (int pass = 0; pass < passes && !candidates.empty(); ++pass)
    COVPATH_TRY(addPolished(candidates, observers, deadline));
  return Error::success();
}

std::vector<Test> Selection::fewestTests() const {
  std::vector<Test> kept;
  for (size_t index : cheapestCover(library.interface, tests))
    kept.push_back(tests[index]);
  return kept;
}

Expected<std::vector<Fault>>
Selection::confirmFaults(const Corpus &corpus,
                         Clock::time_point deadline) const {
  Corpus all;
  all.faults = corpus.faults;
  for (const Fault &fault : faults)
    all.addFault(library.interface, fault);
  std::vector<Fault> found;
  append_range(found, make_second_range(all.faults));
  auto order = [](const Fault &fault) {
    return std::tuple(!fault.misuse.empty(), StringRef(fault.file), fault.line);
  };
  std::ranges::stable_sort(found, {}, order);
  found.resize(std::min(found.size(), maxFaults));
  Pace pace(found.size(), parallel, deadline);
  found = COVPATH_TRY(
      inParallel<Fault>(found.size(), [&](Oracle &oracle, size_t index) {
        size_t tries = pace.tries(index);
        return tries == 0 && !found[index].misuse.empty()
                   ? Fault()
                   : oracle.confirm(found[index], tries).value_or(Fault());
      }));
  std::erase_if(found, [](const Fault &fault) { return fault.calls.empty(); });
  std::ranges::stable_sort(found, {}, order);
  return found;
}

} // namespace covpath::testgen::sequences
