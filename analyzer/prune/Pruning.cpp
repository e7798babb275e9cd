// Chooses the tests to keep, and explains the choice.

#include "prune/Pruning.h"

#include "prune/Cover.h"
#include "prune/Needs.h"
#include "support/Text.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/Parallel.h"

#include <set>

using namespace llvm;
using covpath::criteria::RequirementId;
using covpath::suite::TestId;

namespace covpath::prune {
namespace {

/// Why the data gives no grounds to drop a test; or empty.
std::string reasonToKeep(const suite::Test &test,
                         const criteria::TestCoverage &entry, bool isNarrowed) {
  if (!test.hasPassed())
    return std::array{"",       "was skipped", "did not run",
                      "failed", "timed out",   "crashed"}[static_cast<size_t>(
        *test.outcome)];
  if (entry.lostData)
    return "lost data";
  if (entry.isStale)
    return "is stale";
  if (!entry.hasEvents)
    return "recorded nothing";
  bool isFixture = test.job() && test.job()->ties.isFixture;
  return entry.covered == 0 && !isNarrowed && !isFixture ? "ran only test code"
                                                         : "";
}

class Pruner {
public:
  Pruner(Units units, const suite::Tests &tests,
         const criteria::Coverage &coverage)
      : result{std::move(units)}, units(result.units), tests(tests),
        coverage(coverage), unitOf(tests.size()) {
    for (UnitId id : this->units.ids())
      for (TestId test : this->units[id].tests)
        unitOf[test] = id;
  }

  Pruning run(const Settings &settings) {
    std::vector<Need> needs = findNeeds(tests);
    Problem problem;
    addRows(problem);
    addNeeds(needs, problem);
    for (UnitId id : units.ids())
      addUnit(id, settings, problem);
    Solution solution = solve(std::move(problem), settings.seconds);
    result.cost = solution.cost;
    result.lowerBound = solution.lowerBound;
    result.solverFailed = solution.solverFailed;
    result.isDropped.resize(tests.size());
    for (auto [index, unit] : enumerate(units)) {
      unit.isKept = solution.isKept[index];
      for (TestId test : unit.tests)
        result.isDropped[test] = !unit.isKept;
    }
    explainCoverage();
    explainNeeds(needs);
    groupEquals();
    return std::move(result);
  }

private:
  /// A run by hand has no known outcome, and may be a plain run of the whole
  /// suite. So it never stands in for a test that `covpath run` saw pass.
  template <typename Id> void dropUnjudged(std::vector<Id> &ids) const {
    auto isByHand = [&](Id id) {
      return units[static_cast<UnitId>(id)].isByHand;
    };
    if (!all_of(ids, isByHand))
      std::erase_if(ids, isByHand);
  }

  void addRows(Problem &problem) {
    for (RequirementId id : coverage.requirements.ids()) {
      Items row;
      for (TestId test : coverage.requirements[id].tests)
        if (unitOf[test] && tests[test].hasPassed())
          row.push_back(static_cast<Item>(*unitOf[test]));
      llvm::sort(row);
      row.erase(llvm::unique(row), row.end());
      for (Item item : row)
        units[UnitId{item}].covers.push_back(id);
      dropUnjudged(row);
      if (!row.empty())
        problem.rows.push_back(std::move(row));
    }
    result.requirements = problem.rows.size();
  }

  /// A test that was not selected stays, and so must what it needs.
  void addNeeds(ArrayRef<Need> needs, Problem &problem) {
    for (auto [test, other] : needs) {
      if (!unitOf[other])
        continue;
      if (unitOf[test])
        problem.needs.emplace_back(static_cast<Item>(*unitOf[test]),
                                   static_cast<Item>(*unitOf[other]));
      else
        problem.pinned.push_back(static_cast<Item>(*unitOf[other]));
    }
  }

  void addUnit(UnitId id, const Settings &settings, Problem &problem) {
    Unit &unit = units[id];
    problem.costs.push_back(unit.cost);
    problem.isPreferred.push_back(unit.isPreferred);
    if (unit.isPinned)
      unit.reason = "pinned by --keep";
    for (TestId test : unit.tests) {
      std::string reason =
          reasonToKeep(tests[test], coverage.tests[test], settings.isNarrowed);
      if (unit.reason.empty() && !reason.empty())
        unit.reason =
            (unit.name == tests[test].name ? "it" : tests[test].name) + " " +
            reason;
    }
    if (!unit.reason.empty())
      problem.pinned.push_back(static_cast<Item>(id));
  }

  void explainCoverage() {
    IdVector<RequirementId, std::vector<UnitId>> keepers(
        coverage.requirements.size());
    IdVector<UnitId, BitVector> bits(units.size());
    auto bitsOf = [&](const Unit &unit) {
      BitVector set(keepers.size());
      for (RequirementId requirement : unit.covers)
        set.set(static_cast<unsigned>(requirement));
      return set;
    };
    for (UnitId id : result.where(true)) {
      bits[id] = bitsOf(units[id]);
      for (RequirementId requirement : units[id].covers)
        keepers[requirement].push_back(id);
    }
    for (RequirementId requirement : keepers.ids()) {
      dropUnjudged(keepers[requirement]);
      if (keepers[requirement].size() == 1)
        units[keepers[requirement].front()].coversAlone.push_back(requirement);
    }
    parallelForEach(result.where(false), [&](UnitId id) {
      // The rarest requirement leaves the fewest candidates to weigh.
      std::vector<RequirementId> order = units[id].covers;
      std::ranges::stable_sort(
          order, {}, [&](RequirementId one) { return keepers[one].size(); });
      BitVector left = bitsOf(units[id]);
      for (RequirementId requirement : order) {
        if (!left.test(static_cast<unsigned>(requirement)))
          continue;
        UnitId best = bestOverlap(keepers[requirement], bits, left);
        left.reset(bits[best]);
        units[id].coveredBy.push_back(best);
      }
      llvm::sort(units[id].coveredBy);
    });
  }

  static UnitId bestOverlap(ArrayRef<UnitId> candidates,
                            const IdVector<UnitId, BitVector> &bits,
                            const BitVector &wanted) {
    std::pair<int, UnitId> best{-1, {}};
    for (UnitId id : candidates) {
      int overlap = 0;
      for (auto [has, wants] : zip(bits[id].getData(), wanted.getData()))
        overlap += llvm::popcount(has & wants);
      if (overlap > best.first)
        best = {overlap, id};
    }
    return best.second;
  }

  void explainNeeds(ArrayRef<Need> needs) {
    for (auto [test, other] : needs)
      if (unitOf[other] && unitOf[other] != unitOf[test] &&
          !result.isDropped[test] && units[*unitOf[other]].reason.empty())
        units[*unitOf[other]].reason =
            tests[test].name + " cannot be kept without it";
  }

  void groupEquals() {
    std::vector<UnitId> order = units.ids();
    std::erase_if(order, [&](UnitId id) { return units[id].covers.empty(); });
    std::ranges::stable_sort(order, [&](UnitId left, UnitId right) {
      return units[left].covers < units[right].covers;
    });
    for (ArrayRef rest = order; !rest.empty();) {
      ArrayRef group = rest.take_while([&](UnitId id) {
        return units[id].covers == units[rest.front()].covers;
      });
      if (group.size() > 1)
        result.equalGroups.push_back(group);
      rest = rest.drop_front(group.size());
    }
    std::ranges::sort(result.equalGroups, {}, [](const auto &group) {
      return std::pair(-std::ssize(group), group.front());
    });
  }

  Pruning result;
  Units &units;
  const suite::Tests &tests;
  const criteria::Coverage &coverage;
  IdVector<TestId, std::optional<UnitId>> unitOf;
};

} // namespace

std::vector<UnitId> Pruning::where(bool isKept) const {
  std::vector<UnitId> ids = units.ids();
  std::erase_if(ids, [&](UnitId id) { return units[id].isKept != isKept; });
  return ids;
}

Units makeUnits(const suite::Tests &tests, const std::vector<bool> &isSelected,
                bool byProgram) {
  // CTest can skip any test of its own that is not a part of a framework's run.
  auto commandOf = [](const suite::Test &test) -> StringRef {
    const format::Job *job = test.job();
    return job && job->framework == format::Framework::None
               ? StringRef(job->unit)
               : "";
  };
  std::map<StringRef, std::set<StringRef>> commands;
  for (const suite::Test &test : tests)
    if (!test.runs.empty())
      commands[test.program].insert(commandOf(test));
  auto nameOf = [&](const suite::Test &test) -> std::string {
    if (!byProgram || test.program.empty())
      return test.name;
    if (test.runs.empty())
      return !commands[test.program].empty() ? test.program + " (by hand)"
                                             : test.program;
    return commands[test.program].size() > 1 && !commandOf(test).empty()
               ? validUtf8(commandOf(test))
               : test.program;
  };
  std::map<std::string, std::vector<TestId>> byName;
  for (auto [index, test] : enumerate(tests))
    if (isSelected[index])
      byName[nameOf(test)].push_back(static_cast<TestId>(index));
  Units units;
  for (auto &[name, members] : byName) {
    bool isByHand = tests[members.front()].runs.empty();
    units.add({name, std::move(members), isByHand});
  }
  return units;
}

Pruning pruneUnits(Units units, const suite::Tests &tests,
                   const criteria::Coverage &coverage,
                   const Settings &settings) {
  return Pruner(std::move(units), tests, coverage).run(settings);
}

} // namespace covpath::prune
