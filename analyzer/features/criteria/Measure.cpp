// Reads what each test ran, and counts it.
//
// Every path of up to two edges lies inside one step, so a test's set of
// distinct steps is enough, and their order does not matter. For the other
// criteria, its calls are replayed as well.

#include "criteria/Measure.h"

#include "criteria/Checklist.h"

#include "graph/Copies.h"
#include "store/Events.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Parallel.h"

using namespace llvm;

namespace covpath::criteria {
namespace {

struct TestRecord {
  std::vector<store::EventSet> sets; ///< One for each recording.
  std::vector<RequirementId> replayed;
};

/// A bit for each test of a batch. Most tests run the same steps, and a step's
/// effect is then looked at once for all.
using TestBits = uint64_t;
constexpr size_t batchSize = 64;
using Batch = ArrayRef<TestRecord>;

void forEachBit(TestBits bits, const auto &visit) {
  for (; bits != 0; bits &= bits - 1)
    visit(countr_zero(bits));
}

/// What one event id proves.
struct Effect {
  SmallVector<RequirementId, 4> requirements;
  std::optional<size_t> lastLine; ///< An index into `Coverage::lastLines`.
  std::optional<FileId> outdatedFile;
  bool isSelected = false;
};

class Measurer {
public:
  Measurer(const store::Data &data, const graph::Project &project,
           const Checklist &checklist, Coverage &coverage)
      : data(data), project(project), checklist(checklist), coverage(coverage),
        coverers(coverage.requirements.size()) {}

  /// The batch holds the recordings of the tests from `first` on.
  void addTests(size_t first, Batch batch) {
    auto idOf = [&](size_t index) {
      return static_cast<TestId>(first + index);
    };
    std::vector<std::set<FileId>> outdated(batch.size());
    std::vector<RequirementId> covered;
    auto cover = [&](ArrayRef<RequirementId> ids, TestBits tests) {
      for (RequirementId id : ids)
        if (std::exchange(coverers[id], coverers[id] | tests) == 0)
          covered.push_back(id);
    };
    TestBits ranSelected = 0;
    DenseMap<size_t, TestBits> lastLines;
    for (auto [event, tests] : testsByEvent(batch)) {
      const Effect &effect = effectOf(event);
      if (effect.outdatedFile)
        forEachBit(tests, [&](size_t index) {
          outdated[index].insert(*effect.outdatedFile);
        });
      ranSelected |= effect.isSelected ? tests : 0;
      cover(effect.requirements, tests);
      if (effect.lastLine)
        lastLines[*effect.lastLine] |= tests;
    }
    for (auto [line, tests] : lastLines)
      coverage.lastLines[line].tests.addBits(idOf(0), tests);
    for (auto [index, record] : enumerate(batch))
      cover(record.replayed, TestBits{1} << index);
    std::array<size_t, batchSize> counts{};
    for (RequirementId id : covered) {
      TestBits tests = std::exchange(coverers[id], 0);
      coverage.requirements[id].tests.addBits(idOf(0), tests);
      forEachBit(tests, [&](size_t index) { ++counts[index]; });
    }
    for (auto [index, record] : enumerate(batch)) {
      TestCoverage &entry = coverage.tests[idOf(index)];
      entry.covered = counts[index];
      entry.ranSelectedCode = (ranSelected >> index & 1) != 0;
      noteFlaws(idOf(index), record.sets, outdated[index]);
    }
  }

  /// Call it after the last batch.
  void listUnreachedLines() {
    for (auto [function, entry] : zip(project.functions, coverage.functions))
      for (auto [line, ran] : zip(function.lines, entry.ranLines))
        if (ran)
          awaited.erase(line);
    for (const graph::Location &line : awaited)
      if (counts(line))
        coverage.unreachedLines.push_back(lateLine(line));
    std::ranges::stable_sort(
        coverage.unreachedLines, {}, [&](const LateLine &line) {
          return StringRef(project.files[line.location.file].shown);
        });
  }

private:
  bool counts(const graph::Location &line) const {
    return project.keeps(line) &&
           !project.files[line.file].exclusions.lines.contains(line.line);
  }

  LateLine lateLine(const graph::Location &line) const {
    return {line,
            fmt::format("{}:{}", project.files[line.file].shown, line.line)};
  }

  std::optional<size_t> lastLineOf(MapId map, const format::Node &node,
                                   uint32_t stage) {
    auto line = std::ranges::find(node.lines, stage, &format::Line::stage);
    if (stage == 0 || !node.edges.empty() || line == node.lines.end())
      return std::nullopt;
    graph::Location location =
        graph::locate(project.files, map, {line->first.file, line->first.line});
    if (!counts(location))
      return std::nullopt;
    auto [found, isNew] =
        lastLineIndex.try_emplace(location, coverage.lastLines.size());
    if (isNew)
      coverage.lastLines.push_back(lateLine(location));
    return found->second;
  }

  static DenseMap<uint64_t, TestBits> testsByEvent(Batch batch) {
    DenseMap<uint64_t, TestBits> tests;
    for (auto [index, record] : enumerate(batch))
      for (const store::EventSet &set : record.sets)
        for (store::EventId event : set.events)
          tests[event.key()] |= TestBits{1} << index;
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
    for (MapId map : set.loaded)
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
    store::EventId id{static_cast<MapId>(key >> 32),
                      static_cast<uint32_t>(key)};
    const store::Map &map = data.maps[id.map];
    size_t index = map.functionOf(id.id);
    const graph::CopyStatus &copy = project.copies[id.map][index];
    effect.outdatedFile = copy.outdatedFile;
    if (!copy.function)
      return effect;
    const format::Function &stored = map.module.functions[index];
    format::Event event = map.numberings[index].decode(id.id - stored.firstId);
    effect.isSelected = coverage.functions[*copy.function].wasCalled = true;
    for (auto [position, node] : enumerate(event.path))
      markLines(*copy.function, id.map, stored.nodes[node],
                position + 1 < event.path.size() ? UINT32_MAX : event.stage);
    if (!event.path.empty())
      effect.lastLine =
          lastLineOf(id.map, stored.nodes[event.path.back()], event.stage);
    if (event.kind == format::Event::Step)
      effect.requirements =
          checklist.inStep({id.map, static_cast<uint32_t>(index)}, event);
    return effect;
  }

  void markLines(FunctionId function, MapId map, const format::Node &node,
                 uint32_t stage) {
    const std::vector<graph::Location> &lines =
        project.functions[function].lines;
    for (const format::Line &line : node.lines) {
      graph::Location location =
          graph::locate(project.files, map, {line.first.file, line.first.line});
      if (line.stage <= stage)
        coverage.functions[function]
            .ranLines[lower_bound(lines, location) - lines.begin()] = true;
      else
        awaited.insert(location);
    }
  }

  const store::Data &data;
  const graph::Project &project;
  const Checklist &checklist;
  Coverage &coverage;
  DenseMap<uint64_t, Effect> effects;
  /// The lines that come after a call that some test made.
  std::set<graph::Location> awaited;
  std::map<graph::Location, size_t> lastLineIndex;
  IdVector<RequirementId, TestBits> coverers; ///< Zero between batches.
};

void settleStatuses(Coverage &coverage) {
  for (FunctionId id : coverage.functions.ids()) {
    Totals &totals = coverage.functions[id].totals;
    for (Requirement &requirement : coverage.requirementsOf(id)) {
      if (!requirement.tests.empty())
        requirement.status = Status::Covered;
      totals.count(requirement.status);
      if (requirement.tests.size() == 1)
        ++coverage.tests[*requirement.tests.begin()].coveredAlone;
    }
    coverage.totals += totals;
  }
}

TestRecord readTest(const store::Data &data, const suite::Test &test,
                    const Checklist *replays, TestCoverage &entry) {
  TestRecord record;
  entry.lostData = any_of(test.runs, [&](const format::Run *run) {
    return data.incompleteRuns.contains(run->id);
  });
  for (const store::Recording *recording : test.recordings) {
    store::EventSet &set =
        record.sets.emplace_back(store::readEventSet(data, *recording));
    entry.lostData |= recording->lostData;
    if (!replays)
      continue;
    store::OrderedRead read = replays->replay(*recording, record.replayed);
    entry.lostOrder |= read.droppedRepeats;
    append_range(set.damage, read.damage);
  }
  return record;
}

} // namespace

Coverage measure(const store::Data &data, const graph::Project &project,
                 const suite::Tests &tests, const Criterion &criterion) {
  Coverage coverage{criterion};
  coverage.skipped = project.skipped;
  coverage.damage = data.damage;
  coverage.tests.resize(tests.size());
  Checklist checklist(data, project, coverage);
  Measurer measurer(data, project, checklist, coverage);
  // Some batches are read while those before them are counted.
  std::vector<TestRecord> ready;
  for (size_t first = 0; first < tests.size() || !ready.empty();) {
    std::vector<TestRecord> next(std::min(4 * batchSize, tests.size() - first));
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
          next[index] = readTest(data, tests[id],
                                 criterion.needsOrder() ? &checklist : nullptr,
                                 coverage.tests[id]);
        });
    }
    first += next.size();
    ready = std::move(next);
  }
  measurer.listUnreachedLines();
  llvm::sort(coverage.damage);
  coverage.damage.erase(llvm::unique(coverage.damage), coverage.damage.end());
  settleStatuses(coverage);
  return coverage;
}

} // namespace covpath::criteria
