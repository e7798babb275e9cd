// Chooses the tests to keep, and explains the choice.

#include "prune/Pruning.h"

#include "cover/Cover.h"
#include "cover/Reduce.h"
#include "coverage/Conditions.h"
#include "prune/Needs.h"
#include "support/Text.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/Parallel.h"

using namespace llvm;
using namespace covpath::cover;

namespace covpath::prune {
namespace {

/// How many kept tests are weighed as the next stand-in for a dropped one.
constexpr size_t maxCandidates = 64;

/// Why the data gives no grounds to drop a test; or empty.
std::string reasonToKeep(const suite::Test &test, const TestCoverage &entry,
                         bool isNarrowed) {
  if (!test.hasPassed())
    return std::array{"",       "was skipped", "did not run",
                      "failed", "timed out",   "crashed"}[static_cast<size_t>(
        *test.outcome)];
  if (entry.lostData)
    return "lost data";
  if (entry.isStale)
    return "is stale";
  if (entry.lostOrder && entry.ranSelectedCode)
    return "may cover more than is known without COVPATH_ORDER=full";
  if (!entry.hasEvents)
    return "recorded nothing";
  bool isFixture = test.job() && test.job()->ties.isFixture;
  return !entry.ranSelectedCode && !isNarrowed && !isFixture
             ? "ran only test code"
             : "";
}

class Pruner {
public:
  Pruner(Units units, const suite::Tests &tests, const Coverage &coverage)
      : result{std::move(units)}, units(result.units), tests(tests),
        coverage(coverage), unitOf(tests.size()), passingUnitOf(tests.size()) {
    for (UnitId id : this->units.ids()) {
      for (TestId test : this->units[id].tests) {
        unitOf[test] = id;
        if (tests[test].hasPassed())
          passingUnitOf[test] = id;
      }
      isByHand.add(this->units[id].isByHand ? 1 : 0);
    }
  }

  Pruning run(const Settings &settings) {
    std::vector<Need> needs = findNeeds(tests);
    append_range(needs, settings.needs);
    auto solveWith = [&](bool choosesPairs) {
      Problem problem;
      addRows(settings, choosesPairs, problem);
      addNeeds(needs, problem);
      for (UnitId id : units.ids())
        addUnit(id, settings, problem);
      return solve(std::move(problem), settings.seconds);
    };
    listCovers();
    listSides();
    Solution solution = solveWith(/*choosesPairs=*/true);
    if (result.hasChosenPairs)
      solution.lowerBound = solveWith(/*choosesPairs=*/false).lowerBound;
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
    explainLastLines();
    explainSides();
    groupEquals();
    return std::move(result);
  }

private:
  /// A run by hand has no known outcome, and may be a plain run of the whole
  /// suite. So it never stands in for a test that `covpath run` saw pass.
  template <typename Id> void dropUnjudged(std::vector<Id> &ids) const {
    auto isUnjudged = [&](Id id) {
      return isByHand[static_cast<UnitId>(id)] != 0;
    };
    if (!all_of(ids, isUnjudged))
      std::erase_if(ids, isUnjudged);
  }

  /// The units in which one of these tests passes, sorted.
  Items unitsOf(const IdList<TestId> &coverers, bool mayFail = false) const {
    Items row;
    for (TestId test : coverers)
      if (std::optional<UnitId> unit = (mayFail ? unitOf : passingUnitOf)[test])
        row.push_back(static_cast<Item>(*unit));
    if (!is_sorted(row))
      llvm::sort(row);
    row.erase(llvm::unique(row), row.end());
    return row;
  }

  void listCovers() {
    auto covers = requirementsByTest(coverage);
    for (Unit &unit : units) {
      std::vector<TestId> passing = unit.tests;
      std::erase_if(passing, [&](TestId id) { return !passingUnitOf[id]; });
      if (passing.size() == 1) {
        unit.covers = std::move(covers[passing.front()]);
        continue;
      }
      std::map<RequirementId, uint64_t> words;
      for (TestId test : passing)
        covers[test].forEachWord(
            [&](RequirementId first, uint64_t bits) { words[first] |= bits; });
      for (auto [first, bits] : words)
        unit.covers.addBits(first, bits);
    }
    result.requirements =
        count_if(coverage.requirements, [&](const Requirement &requirement) {
          return any_of(requirement.tests, [&](TestId id) {
            return passingUnitOf[id].has_value();
          });
        });
  }

  /// One half of a pair of vectors.
  struct Side {
    const Decision *decision;
    uint32_t vector; ///< An example.
    Items chosen;    ///< The units that run it.
    Items any;       ///< Those that run this half of any pair.
  };

  /// Under unique-cause MC/DC a condition needs two vectors. Of its pairs, this
  /// chooses the one that leaves the solver most freedom.
  void addSides(const DecisionPart &part, ArrayRef<Requirement> vectors) {
    std::array<Side, 2> best{};
    std::array<std::vector<uint32_t>, 2> all;
    auto freedom = [](const std::array<Side, 2> &both) {
      return both[0].chosen.size() * both[1].chosen.size();
    };
    for (const Decision::Pairs &pairs : part.decision->pairs[*part.condition]) {
      std::array<Side, 2> own{};
      for (auto [side, numbers] : zip(own, pairs))
        if (auto ran = find_if(numbers,
                               [&](uint32_t number) {
                                 return !vectors[number].tests.empty();
                               });
            ran != numbers.end())
          side = {part.decision.get(), *ran,
                  unitsOf(testsOf(vectors, numbers))};
      if (freedom(own) == 0)
        continue;
      result.hasChosenPairs |= freedom(best) != 0;
      for (auto [numbers, more] : zip(all, pairs))
        append_range(numbers, more);
      if (freedom(own) > freedom(best))
        best = std::move(own);
    }
    for (auto [side, numbers] : zip(best, all)) {
      side.any = unitsOf(testsOf(vectors, numbers));
      dropUnjudged(side.chosen);
      if (!side.chosen.empty())
        sides.push_back(std::move(side));
    }
  }

  void listSides() {
    if (coverage.criterion.kind != Criterion::UniqueCause)
      return;
    for (FunctionId id : coverage.functions.ids())
      for (const Requirement &condition : coverage.requirementsOf(id))
        if (condition.part && condition.status == Status::Covered)
          addSides(*condition.part, vectorsOf(coverage, id, *condition.part));
  }

  /// Nearly every test covers the commonest requirements, and their rows would
  /// take most of the memory.
  void addRows(const Settings &settings, bool choosesPairs, Problem &problem) {
    std::vector<RequirementId> ids = coverage.requirements.ids();
    auto testsOf = [&](RequirementId id) -> const IdList<TestId> & {
      return coverage.requirements[id].tests;
    };
    std::ranges::sort(ids, {}, testsOf);
    ids.erase(std::ranges::unique(ids, {}, testsOf).begin(), ids.end());
    MinimalRows rows(units.size());
    for (RequirementId id : ids) {
      Items row = unitsOf(testsOf(id));
      dropUnjudged(row);
      if (!row.empty())
        rows.add(std::move(row));
    }
    for (const Side &side : sides)
      rows.add(choosesPairs ? side.chosen : side.any);
    for (const LateLine &line : coverage.lastLines) {
      Items row = unitsOf(line.tests);
      dropUnjudged(row);
      if (!row.empty())
        rows.add(std::move(row));
    }
    std::vector<const IdList<TestId> *> further;
    append_range(further, make_pointer_range(settings.rows));
    append_range(further, make_pointer_range(settings.scenarios));
    std::ranges::stable_sort(further, {}, &IdList<TestId>::size);
    for (const IdList<TestId> *row : further)
      if (Items items = unitsOf(*row, /*mayFail=*/true); !items.empty())
        rows.add(std::move(items));
    problem.rows = rows.take();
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
    for (UnitId id : result.where(true))
      for (RequirementId requirement : units[id].covers)
        keepers[requirement].push_back(id);
    for (RequirementId requirement : keepers.ids()) {
      dropUnjudged(keepers[requirement]);
      if (keepers[requirement].size() == 1)
        units[keepers[requirement].front()].coversAlone.push_back(requirement);
    }
    findStandIns(keepers);
  }

  /// The rarest requirement leaves the fewest candidates to weigh, so the bits
  /// stand for requirements in that order.
  void
  findStandIns(const IdVector<RequirementId, std::vector<UnitId>> &keepers) {
    std::vector<RequirementId> order = keepers.ids();
    std::erase_if(order, [&](RequirementId id) { return keepers[id].empty(); });
    std::ranges::stable_sort(
        order, {}, [&](RequirementId id) { return keepers[id].size(); });
    IdVector<RequirementId, unsigned> ranks(keepers.size());
    for (auto [rank, id] : enumerate(order))
      ranks[id] = rank;
    auto bitsOf = [&](UnitId id) {
      BitVector set(order.size());
      for (RequirementId requirement : units[id].covers)
        set.set(ranks[requirement]);
      return set;
    };
    IdVector<UnitId, BitVector> bits(units.size());
    for (UnitId id : result.where(true))
      bits[id] = bitsOf(id);
    parallelForEach(result.where(false), [&](UnitId id) {
      for (BitVector left = bitsOf(id); left.any();) {
        ArrayRef candidates = keepers[order[left.find_first()]];
        UnitId best =
            bestOverlap(candidates.take_front(maxCandidates), bits, left);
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
        if (wants != 0)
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

  /// If only one of them is kept, and for no other reason.
  void explainKeeper(Items keepers, StringRef what) {
    std::erase_if(keepers, [&](Item id) { return !units[UnitId{id}].isKept; });
    if (keepers.size() != 1)
      return;
    if (Unit &unit = units[UnitId{keepers.front()}];
        unit.reason.empty() && unit.coversAlone.empty())
      unit.reason = fmt::format("no other kept test runs {}", what);
  }

  void explainLastLines() {
    for (const LateLine &line : coverage.lastLines)
      explainKeeper(unitsOf(line.tests), line.place);
  }

  void explainSides() {
    for (const Side &side : sides)
      explainKeeper(side.chosen,
                    fmt::format("the vector {} of the decision at {}",
                                side.decision->pattern(side.vector),
                                side.decision->place));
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
  const Coverage &coverage;
  IdVector<TestId, std::optional<UnitId>> unitOf, passingUnitOf;
  IdVector<UnitId, uint8_t> isByHand;
  std::vector<Side> sides;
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
    return job && job->framework == format::FrameworkId::None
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
                   const Coverage &coverage, const Settings &settings) {
  return Pruner(std::move(units), tests, coverage).run(settings);
}

} // namespace covpath::prune
