// Which tests cover which requirements.
//
// Every path of up to two edges lies inside one step, so a test's set of
// distinct steps is enough, and their order does not matter.

#include "criteria/Coverage.h"

#include "graph/Copies.h"
#include "store/Events.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Parallel.h"

using namespace llvm;
using covpath::graph::FileId;
using covpath::graph::FunctionId;
using covpath::graph::NodeId;
using covpath::suite::TestId;

namespace covpath::criteria {
namespace {

/// A bit for each test of a batch. Most tests run the same steps, and a step's
/// effect is then looked at once for all.
using TestBits = uint64_t;
constexpr size_t batchSize = 64;
using Batch = ArrayRef<std::vector<store::EventSet>>;

void forEachBit(TestBits bits, const auto &visit) {
  for (; bits != 0; bits &= bits - 1)
    visit(countr_zero(bits));
}

/// What one event id proves.
struct Effect {
  SmallVector<RequirementId, 4> requirements;
  std::optional<FileId> outdatedFile;
};

class Measurer {
public:
  Measurer(const store::Data &data, const graph::Project &project,
           Coverage &coverage)
      : data(data), project(project), coverage(coverage),
        coverers(coverage.requirements.size()) {}

  /// The batch holds the recordings of the tests from `first` on.
  void addTests(size_t first, Batch batch) {
    auto idOf = [&](size_t index) {
      return static_cast<TestId>(first + index);
    };
    std::vector<std::set<FileId>> outdated(batch.size());
    std::vector<RequirementId> covered;
    for (auto [event, tests] : testsByEvent(batch)) {
      const Effect &effect = effectOf(event);
      if (effect.outdatedFile)
        forEachBit(tests, [&](size_t index) {
          outdated[index].insert(*effect.outdatedFile);
        });
      for (RequirementId id : effect.requirements)
        if (std::exchange(coverers[id], coverers[id] | tests) == 0)
          covered.push_back(id);
    }
    std::array<size_t, batchSize> counts{};
    for (RequirementId id : covered) {
      TestBits tests = std::exchange(coverers[id], 0);
      coverage.requirements[id].tests.addBits(idOf(0), tests);
      forEachBit(tests, [&](size_t index) { ++counts[index]; });
    }
    for (auto [index, sets] : enumerate(batch)) {
      coverage.tests[idOf(index)].covered = counts[index];
      noteFlaws(idOf(index), sets, outdated[index]);
    }
  }

private:
  static DenseMap<uint64_t, TestBits> testsByEvent(Batch batch) {
    DenseMap<uint64_t, TestBits> tests;
    for (auto [index, sets] : enumerate(batch))
      for (const store::EventSet &set : sets)
        for (store::EventId event : set.events)
          tests[static_cast<uint64_t>(event.map) << 32 | event.id] |=
              TestBits{1} << index;
    return tests;
  }

  void noteFlaws(TestId test, ArrayRef<store::EventSet> sets,
                 std::set<FileId> &outdated) {
    for (const store::EventSet &set : sets) {
      coverage.tests[test].lostData |= !set.damage.empty();
      coverage.tests[test].hasEvents |= !set.events.empty();
      append_range(coverage.damage, set.damage);
      if (!outdated.empty())
        dropCurrentFiles(set, outdated);
    }
    coverage.tests[test].isStale = !outdated.empty();
    for (FileId file : outdated)
      if (!is_contained(coverage.staleFiles, file))
        coverage.staleFiles.push_back(file);
  }

  void dropCurrentFiles(const store::EventSet &set,
                        std::set<FileId> &files) const {
    for (store::MapId map : set.loaded)
      for (uint32_t index = 0; index < data.maps[map].module.files.size();
           ++index)
        if (!project.files.isOutdated(map, index))
          files.erase(project.files.find(map, index));
  }

  /// The first time that it sees an id, it also marks the id's lines as run.
  const Effect &effectOf(uint64_t key) {
    auto [found, isNew] = effects.try_emplace(key);
    Effect &effect = found->second;
    if (!isNew)
      return effect;
    store::EventId id{static_cast<store::MapId>(key >> 32),
                      static_cast<uint32_t>(key)};
    const store::Map &map = data.maps[id.map];
    size_t index = map.functionOf(id.id);
    const graph::CopyStatus &copy = project.copies[id.map][index];
    effect.outdatedFile = copy.outdatedFile;
    if (!copy.function)
      return effect;
    const format::Function &stored = map.module.functions[index];
    format::Event event = map.numberings[index].decode(id.id - stored.firstId);
    coverage.functions[*copy.function].wasCalled = true;
    for (auto [position, node] : enumerate(event.path))
      markLines(*copy.function, id.map, stored.nodes[node],
                position + 1 < event.path.size() ? UINT32_MAX : event.stage);
    if (event.kind == format::Event::Step)
      effect.requirements = requirementsIn(*copy.function, event.path);
    return effect;
  }

  void markLines(FunctionId function, store::MapId map,
                 const format::Node &node, uint32_t stage) {
    const std::vector<graph::Location> &lines =
        project.functions[function].lines;
    for (const format::Line &line : node.lines) {
      graph::Location location =
          graph::locate(project.files, map, {line.first.file, line.first.line});
      if (line.stage <= stage)
        coverage.functions[function]
            .ranLines[lower_bound(lines, location) - lines.begin()] = true;
    }
  }

  SmallVector<RequirementId, 4> requirementsIn(FunctionId function,
                                               ArrayRef<uint32_t> step) const {
    ArrayRef<Requirement> all = coverage.requirementsOf(function);
    SmallVector<RequirementId, 4> found;
    for (; !step.empty(); step = step.drop_front()) {
      Path path;
      for (uint32_t node : step.take_front(coverage.criterion.edges + 1))
        path.push_back(NodeId{node});
      const Requirement *match = partition_point(
          all, [&](const Requirement &other) { return other.path < path; });
      if (match != all.end() && match->path == path)
        found.push_back(
            static_cast<RequirementId>(match - coverage.requirements.data()));
    }
    return found;
  }

  const store::Data &data;
  const graph::Project &project;
  Coverage &coverage;
  DenseMap<uint64_t, Effect> effects;
  IdVector<RequirementId, TestBits> coverers; ///< Zero between batches.
};

void listRequirements(const graph::Project &project, Coverage &coverage) {
  for (const graph::Function &function : project.functions) {
    FunctionCoverage entry{coverage.requirements.size(), 0,
                           std::vector<bool>(function.lines.size())};
    if (auto paths = listPaths(function.nodes, coverage.criterion.edges)) {
      entry.requirementCount = paths->size();
      for (Path &path : *paths)
        coverage.requirements.add({std::move(path)});
    } else {
      coverage.skipped.push_back(
          {function.name, function.location,
           fmt::format("it has more than {} requirements", maxRequirements)});
    }
    coverage.functions.add(std::move(entry));
  }
}

void settleStatuses(const graph::Project &project, Coverage &coverage) {
  for (auto [function, entry] : zip(project.functions, coverage.functions)) {
    for (Requirement &requirement :
         MutableArrayRef<Requirement>(coverage.requirements)
             .slice(entry.firstRequirement, entry.requirementCount)) {
      if (!requirement.tests.empty())
        requirement.status = Status::Covered;
      else if (isExcluded(function, requirement.path))
        requirement.status = Status::Excluded;
      entry.totals.count(requirement.status);
      if (requirement.tests.size() == 1)
        ++coverage.tests[*requirement.tests.begin()].coveredAlone;
    }
    coverage.totals += entry.totals;
  }
}

} // namespace

StringRef statusName(Status status) {
  return std::array{"covered", "infeasible", "excluded",
                    "open"}[static_cast<size_t>(status)];
}

StringRef whyOpenName(WhyOpen why) {
  return std::array{"not-attempted", "no-proof",    "timeout",
                    "too-big",       "unsupported", "crash"}
      [static_cast<size_t>(why)];
}

void Totals::count(Status status) {
  ++*std::array{&covered, &infeasible, &excluded,
                &open}[static_cast<size_t>(status)];
}

Totals &Totals::operator+=(const Totals &other) {
  covered += other.covered;
  infeasible += other.infeasible;
  excluded += other.excluded;
  open += other.open;
  return *this;
}

std::optional<unsigned> Totals::permille() const {
  if (covered + open == 0)
    return std::nullopt;
  return covered * 1000 / (covered + open);
}

bool Coverage::isExact() const {
  return damage.empty() &&
         none_of(tests, [](const TestCoverage &test) { return test.lostData; });
}

size_t Coverage::proofsPending() const {
  return count_if(requirements, [](const Requirement &requirement) {
    return requirement.status == Status::Open &&
           requirement.whyOpen == WhyOpen::Pending;
  });
}

Coverage measure(const store::Data &data, const graph::Project &project,
                 const suite::Tests &tests, const Criterion &criterion) {
  Coverage coverage{criterion};
  coverage.skipped = project.skipped;
  coverage.damage = data.damage;
  coverage.tests.resize(tests.size());
  listRequirements(project, coverage);
  Measurer measurer(data, project, coverage);
  // Some batches are read while those before them are counted.
  std::vector<std::vector<store::EventSet>> ready;
  for (size_t first = 0; first < tests.size() || !ready.empty();) {
    std::vector<std::vector<store::EventSet>> next(
        std::min(4 * batchSize, tests.size() - first));
    {
      parallel::TaskGroup tasks;
      tasks.spawn([&] {
        for (size_t at = 0; at < ready.size(); at += batchSize)
          measurer.addTests(first - ready.size() + at,
                            Batch(ready).slice(at).take_front(batchSize));
      });
      for (size_t index = 0; index < next.size(); ++index)
        tasks.spawn([&, index] {
          auto id = static_cast<TestId>(first + index);
          for (const store::Recording *recording : tests[id].recordings) {
            next[index].push_back(store::readEventSet(data, *recording));
            coverage.tests[id].lostData |= recording->lostData;
          }
        });
    }
    first += next.size();
    ready = std::move(next);
  }
  llvm::sort(coverage.damage);
  coverage.damage.erase(llvm::unique(coverage.damage), coverage.damage.end());
  settleStatuses(project, coverage);
  return coverage;
}

void markInfeasible(Coverage &coverage, FunctionId function,
                    RequirementId requirement, std::string reason) {
  coverage.requirements[requirement].status = Status::Infeasible;
  coverage.requirements[requirement].reason = std::move(reason);
  for (Totals *totals :
       {&coverage.totals, &coverage.functions[function].totals}) {
    --totals->open;
    ++totals->infeasible;
  }
}

void removeIdleHosts(suite::Tests &tests, Coverage &coverage) {
  suite::Tests keptTests;
  IdVector<TestId, TestCoverage> keptEntries;
  IdVector<TestId, TestId> newIds(tests.size());
  for (TestId id : tests.ids()) {
    const TestCoverage &entry = coverage.tests[id];
    if (tests[id].kind == suite::TestKind::Host && tests[id].hasPassed() &&
        entry.covered == 0 && !entry.isStale && !entry.lostData)
      continue;
    newIds[id] = keptTests.add(std::move(tests[id]));
    keptEntries.add(entry);
  }
  if (keptTests.size() != tests.size())
    parallelForEach(coverage.requirements, [&](Requirement &requirement) {
      for (TestId test : std::exchange(requirement.tests, {}))
        requirement.tests.add(newIds[test]);
    });
  tests = std::move(keptTests);
  coverage.tests = std::move(keptEntries);
}

IdVector<TestId, IdList<RequirementId>>
requirementsByTest(const Coverage &coverage) {
  IdVector<TestId, IdList<RequirementId>> result(coverage.tests.size());
  for (RequirementId id : coverage.requirements.ids())
    for (TestId test : coverage.requirements[id].tests)
      result[test].add(id);
  return result;
}

FunctionId functionOf(const Coverage &coverage, RequirementId requirement) {
  auto after = std::ranges::upper_bound(coverage.functions,
                                        static_cast<size_t>(requirement), {},
                                        &FunctionCoverage::firstRequirement);
  return static_cast<FunctionId>(after - coverage.functions.begin() - 1);
}

} // namespace covpath::criteria
