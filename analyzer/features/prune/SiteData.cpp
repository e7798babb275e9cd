// The data of the HTML report's page on pruning.

#include "prune/SiteData.h"

#include "prune/Pruning.h"
#include "prune/Skips.h"
#include "report/Json.h"

#include "llvm/ADT/BitVector.h"

#include <queue>

using namespace llvm;
using covpath::report::writeList;

namespace covpath::prune {
namespace {

constexpr double solverSeconds = 10;

/// As `covpath prune` does, it adds the edge pairs of the skipped functions.
Coverage withFallback(const Coverage &coverage, const Coverage &edgePairs) {
  Coverage whole{coverage.criterion};
  whole.tests = coverage.tests;
  whole.lastLines = coverage.lastLines;
  whole.vectors = coverage.vectors;
  auto add = [&](ArrayRef<Requirement> requirements) {
    for (const Requirement &requirement : requirements)
      if (!requirement.tests.empty())
        whole.requirements.add({.status = Status::Covered,
                                .tests = requirement.tests,
                                .part = requirement.part});
  };
  for (FunctionId id : coverage.functions.ids()) {
    size_t first = whole.requirements.size();
    add(coverage.requirementsOf(id));
    whole.functions.add({first, whole.requirements.size() - first});
  }
  for (FunctionId id : coverage.functions.ids())
    if (coverage.functions[id].isSkipped)
      add(edgePairs.requirementsOf(id));
  return whole;
}

/// How many of the first so many requirements some units cover together.
class RunningTotal {
public:
  explicit RunningTotal(size_t requirements) : isCovered(requirements) {}

  size_t gainOf(const Unit &unit) const {
    return count_if(unit.covers, [&](RequirementId id) {
      auto index = static_cast<size_t>(id);
      return index < isCovered.size() && !isCovered[index];
    });
  }
  void add(const Unit &unit) {
    for (RequirementId id : unit.covers)
      if (static_cast<size_t>(id) < isCovered.size())
        isCovered.set(static_cast<size_t>(id));
  }

private:
  BitVector isCovered;
};

/// The kept units, each time the one that adds most. A gain can only shrink.
std::vector<UnitId> bestFirst(const Pruning &pruning, size_t size) {
  std::priority_queue<std::pair<size_t, UnitId>> queue;
  for (UnitId id : pruning.where(true))
    queue.emplace(pruning.units[id].covers.size(), id);
  RunningTotal total(size);
  std::vector<UnitId> order;
  while (!queue.empty()) {
    auto [estimate, id] = queue.top();
    queue.pop();
    if (size_t gain = total.gainOf(pruning.units[id]); gain < estimate) {
      queue.emplace(gain, id);
    } else {
      total.add(pruning.units[id]);
      order.push_back(id);
    }
  }
  return order;
}

/// A point for each unit that adds something: how many have run, and what they
/// cover.
void writeCurve(json::OStream &json, StringRef key, const Units &units,
                ArrayRef<UnitId> order, size_t size) {
  RunningTotal total(size);
  size_t ran = 0, covered = 0;
  writeList(json, key, order, [&](UnitId id) {
    ++ran;
    if (size_t gain = total.gainOf(units[id])) {
      total.add(units[id]);
      json.value({ran, covered += gain});
    }
  });
}

} // namespace

void writeSiteData(json::OStream &json, const suite::Tests &tests,
                   const Coverage &coverage, const Coverage &edgePairs,
                   bool isNarrowed) {
  Pruning pruning = pruneUnits(
      makeUnits(tests, std::vector<bool>(tests.size(), true),
                /*byProgram=*/false),
      tests, withFallback(coverage, edgePairs), {solverSeconds, isNarrowed});
  const Units &units = pruning.units;
  size_t size = coverage.totals.covered;
  json.object([&] {
    json.attribute("optimal", pruning.isOptimal());
    Savings savings = savingsOf(tests, pruning, "");
    if (savings.isKnown)
      json.attribute("savings",
                     {savings.savedMicroseconds, savings.totalMicroseconds,
                      savings.unskippable});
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

} // namespace covpath::prune
