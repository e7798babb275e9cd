// The data of the pages on tests.

#include "html/SuiteData.h"

#include "html/FunctionData.h"
#include "prune/Pruning.h"
#include "report/Json.h"

#include "llvm/ADT/BitVector.h"

#include <queue>

using namespace llvm;
using namespace covpath::report;
using covpath::prune::Unit;
using covpath::prune::UnitId;
using covpath::suite::TestId;

namespace covpath::html {
namespace {

constexpr double solverSeconds = 10;

/// As `covpath prune` does, it adds the edge pairs of the skipped functions.
criteria::Coverage withFallback(const Contents &contents,
                                const criteria::Coverage &coverage) {
  criteria::Coverage whole{coverage.criterion};
  whole.tests = coverage.tests;
  auto add = [&](ArrayRef<criteria::Requirement> requirements) {
    for (const criteria::Requirement &requirement : requirements)
      if (!requirement.tests.empty())
        whole.requirements.add({.tests = requirement.tests});
  };
  add(coverage.requirements);
  for (graph::FunctionId id : coverage.functions.ids())
    if (coverage.functions[id].isSkipped)
      add(contents.edgePairs().requirementsOf(id));
  return whole;
}

/// How many of the first so many requirements some units cover together.
class Progress {
public:
  explicit Progress(size_t requirements) : isCovered(requirements) {}

  size_t gainOf(const Unit &unit) const {
    return count_if(unit.covers, [&](criteria::RequirementId id) {
      auto index = static_cast<size_t>(id);
      return index < isCovered.size() && !isCovered[index];
    });
  }
  void add(const Unit &unit) {
    for (criteria::RequirementId id : unit.covers)
      if (static_cast<size_t>(id) < isCovered.size())
        isCovered.set(static_cast<size_t>(id));
  }

private:
  BitVector isCovered;
};

/// The kept units, each time the one that adds most. A gain can only shrink.
std::vector<UnitId> bestFirst(const prune::Pruning &pruning, size_t size) {
  std::priority_queue<std::pair<size_t, UnitId>> queue;
  for (UnitId id : pruning.where(true))
    queue.emplace(pruning.units[id].covers.size(), id);
  Progress progress(size);
  std::vector<UnitId> order;
  while (!queue.empty()) {
    auto [estimate, id] = queue.top();
    queue.pop();
    if (size_t gain = progress.gainOf(pruning.units[id]); gain < estimate) {
      queue.emplace(gain, id);
    } else {
      progress.add(pruning.units[id]);
      order.push_back(id);
    }
  }
  return order;
}

/// A point for each unit that adds something: how many have run, and what they
/// cover.
void writeCurve(json::OStream &json, StringRef key, const prune::Units &units,
                ArrayRef<UnitId> order, size_t size) {
  Progress progress(size);
  size_t ran = 0, covered = 0;
  writeList(json, key, order, [&](UnitId id) {
    ++ran;
    if (size_t gain = progress.gainOf(units[id])) {
      progress.add(units[id]);
      json.value({ran, covered += gain});
    }
  });
}

} // namespace

void writeTestList(json::OStream &json, const Contents &contents) {
  json.array([&] {
    for (const suite::Test &test : contents.tests)
      json.value({printable(test.name),
                  test.outcome ? suite::outcomeName(*test.outcome) : "",
                  test.microseconds});
  });
}

void writeCallers(json::OStream &json, const Contents &contents) {
  json.array([&] {
    for (graph::FunctionId id : contents.project.functions.ids()) {
      BitVector calls(contents.tests.size());
      for (const criteria::Requirement &node :
           contents.nodes().requirementsOf(id))
        for (TestId test : node.tests)
          calls.set(static_cast<size_t>(test));
      IdList<TestId> callers;
      for (unsigned test : calls.set_bits())
        callers.add(TestId{test});
      writeTestRuns(json, callers);
    }
  });
}

void writePruning(json::OStream &json, const Contents &contents,
                  const criteria::Coverage &coverage) {
  const suite::Tests &tests = contents.tests;
  prune::Pruning pruning = prune::pruneUnits(
      prune::makeUnits(tests, std::vector<bool>(tests.size(), true),
                       /*byProgram=*/false),
      tests, withFallback(contents, coverage),
      {solverSeconds, contents.isNarrowed});
  const prune::Units &units = pruning.units;
  size_t size = coverage.totals.covered;
  json.object([&] {
    json.attribute("optimal", pruning.isOptimal());
    writeList(json, "tests", units, [&](const Unit &unit) {
      TestId test = unit.tests.front();
      json::Array standIns;
      for (UnitId other : unit.coveredBy)
        standIns.emplace_back(
            static_cast<uint32_t>(units[other].tests.front()));
      json.value({static_cast<uint32_t>(test), unit.isKept,
                  coverage.tests[test].covered, unit.coversAlone.size(),
                  printable(unit.reason), std::move(standIns)});
    });
    writeCurve(json, "bestFirst", units, bestFirst(pruning, size), size);
    writeCurve(json, "byName", units, units.ids(), size);
  });
}

} // namespace covpath::html
