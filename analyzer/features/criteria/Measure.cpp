// Reads what each test ran, and counts it.
//
// Every path of up to two edges lies inside one step, so a test's set of
// distinct steps is enough, and their order does not matter. For the other
// criteria, its calls are replayed as well.

#include "criteria/Measure.h"

#include "coverage/Conditions.h"
#include "criteria/Checklist.h"
#include "criteria/Footprint.h"
#include "graph/Copies.h"
#include "store/EventSets.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Parallel.h"

using namespace llvm;

namespace covpath::criteria {
namespace {

/// A bit for each test of a batch. Most tests run the same steps, and a step's
/// effect is then looked at once for all.
using TestBits = uint64_t;
constexpr size_t batchSize = wordBits;

/// What some tests in a row have run.
struct Batch {
  size_t first = 0;
  std::vector<store::EventSet> sets;
  std::vector<std::vector<RequirementId>> replayed;
  DenseMap<uint64_t, TestBits> testsByEvent;
  std::array<uint64_t, batchSize> eventCounts{};

  /// Fills in the last two.
  void turnRound() {
    testsByEvent = store::setsByEvent(sets);
    BitCounter counter;
    for (TestBits tests : make_second_range(testsByEvent))
      counter.add(tests);
    eventCounts = counter.counts();
  }
};

/// What one event id proves.
struct Effect {
  SmallVector<RequirementId, 4> requirements;
  std::optional<size_t> lastLine; ///< An index into `Coverage::lastLines`.
  std::optional<FileId> outdatedFile;
  std::optional<FunctionId> function;   ///< If that is selected.
  SmallVector<LineCoverage *, 0> lines; ///< If their tests are wanted.
  /// The shortest test that has it, and how many different events that has.
  std::pair<size_t, TestId> example{SIZE_MAX, {}};
};

class Measurer {
public:
  Measurer(const store::Data &data, const graph::Project &project,
           const Checklist &checklist, Coverage &coverage)
      : data(data), project(project), checklist(checklist), coverage(coverage),
        footprint(data, project, coverage),
        coverers(coverage.requirements.size()) {}

  void addTests(const Batch &batch) {
    size_t first = batch.first, size = batch.sets.size();
    auto idOf = [&](size_t index) {
      return static_cast<TestId>(first + index);
    };
    std::vector<std::set<FileId>> outdated(size);
    // In the order of their ids, the requirements are read ahead from memory.
    BitVector covered(coverers.size());
    auto cover = [&](ArrayRef<RequirementId> ids, TestBits tests) {
      for (RequirementId id : ids) {
        coverers[id] |= tests;
        covered.set(static_cast<unsigned>(id));
      }
    };
    TestBits ranSelected = 0;
    DenseMap<size_t, TestBits> lastLines;
    DenseMap<LineCoverage *, TestBits> lines;
    std::vector<std::pair<size_t, TestId>> bySize;
    TestBits unordered = 0;
    for (size_t index = 0; index < size; ++index) {
      bySize.emplace_back(batch.eventCounts[index], idOf(index));
      unordered |=
          coverage.tests[idOf(index)].lostOrder ? TestBits{1} << index : 0;
    }
    llvm::sort(bySize);
    for (auto [event, tests] : batch.testsByEvent) {
      Effect &effect = effectOf(event);
      for (auto test = bySize.begin(); *test < effect.example; ++test)
        if ((tests >> (static_cast<size_t>(test->second) - first) & 1) != 0) {
          effect.example = *test;
          break;
        }
      for (LineCoverage *line : effect.lines)
        lines[line] |= tests;
      if (effect.function && (tests & unordered) != 0)
        coverage.functions[*effect.function].lostOrder = true;
      if (effect.outdatedFile)
        forEachBit(tests, [&](size_t index) {
          outdated[index].insert(*effect.outdatedFile);
        });
      ranSelected |= effect.function ? tests : 0;
      cover(effect.requirements, tests);
      if (effect.lastLine)
        lastLines[*effect.lastLine] |= tests;
    }
    for (auto [line, tests] : lines)
      line->tests.addBits(idOf(0), tests);
    for (auto [line, tests] : lastLines)
      coverage.lastLines[line].tests.addBits(idOf(0), tests);
    for (auto [index, replayed] : enumerate(batch.replayed))
      cover(replayed, TestBits{1} << index);
    BitCounter counter;
    for (unsigned index : covered.set_bits()) {
      RequirementId id{index};
      TestBits tests = std::exchange(coverers[id], 0);
      coverage.requirements[id].tests.addBits(idOf(0), tests);
      counter.add(tests);
    }
    std::array counts = counter.counts();
    for (auto [index, set] : enumerate(batch.sets)) {
      TestCoverage &entry = coverage.tests[idOf(index)];
      entry.covered = counts[index];
      entry.hasEvents = batch.eventCounts[index] != 0;
      entry.ranSelectedCode = (ranSelected >> index & 1) != 0;
      noteFlaws(idOf(index), set, outdated[index]);
    }
  }

  /// Call it after the last batch.
  void finish() {
    std::vector<std::pair<std::pair<size_t, TestId>, uint64_t>> examples;
    for (const auto &[key, effect] : effects)
      if (effect.function)
        examples.emplace_back(effect.example, key);
    llvm::sort(examples);
    for (auto [example, key] : examples) {
      auto [copy, event] = decode(key);
      footprint.addExample(copy, event, example.second);
    }
    for (const graph::Location &line : footprint.finish())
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

  void noteFlaws(TestId test, const store::EventSet &set,
                 std::set<FileId> &outdated) {
    coverage.tests[test].lostData |= !set.damage.empty();
    append_range(coverage.damage, set.damage);
    if (!outdated.empty())
      dropCurrentFiles(set, outdated);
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

  std::pair<graph::CopyId, format::Event> decode(uint64_t key) const {
    store::EventId id{static_cast<MapId>(key >> 32),
                      static_cast<uint32_t>(key)};
    const store::Map &map = data.maps[id.map];
    uint32_t index = map.functionOf(id.id);
    return {{id.map, index},
            map.numberings[index].decode(id.id -
                                         map.module.functions[index].firstId)};
  }

  /// The first time that it sees an id, it also marks the id's lines as run.
  Effect &effectOf(uint64_t key) {
    auto [found, isNew] = effects.try_emplace(key);
    Effect &effect = found->second;
    if (!isNew)
      return effect;
    auto [copy, event] = decode(key);
    const graph::CopyStatus &status = project.copies[copy.map][copy.index];
    effect.outdatedFile = status.outdatedFile;
    effect.function = status.function;
    if (!effect.function)
      return effect;
    coverage.functions[*effect.function].wasCalled = true;
    SmallVector<LineCoverage *> lines = footprint.addLines(copy, event);
    if (coverage.criterion.listsTestsOfLines)
      effect.lines.assign(lines);
    if (!event.path.empty())
      effect.lastLine = lastLineOf(copy.map,
                                   data.maps[copy.map]
                                       .module.functions[copy.index]
                                       .nodes[event.path.back()],
                                   event.stage);
    effect.requirements = checklist.inEvent(copy, event);
    return effect;
  }

  const store::Data &data;
  const graph::Project &project;
  const Checklist &checklist;
  Coverage &coverage;
  Footprint footprint;
  DenseMap<uint64_t, Effect> effects;
  std::map<graph::Location, size_t> lastLineIndex;
  IdVector<RequirementId, TestBits> coverers; ///< Zero between batches.
};

void settleStatuses(Coverage &coverage) {
  for (Requirement &requirement : coverage.requirements) {
    if (!requirement.tests.empty())
      requirement.status = Status::Covered;
    if (requirement.tests.size() == 1)
      ++coverage.tests[*requirement.tests.begin()].coveredAlone;
  }
  coverage.recount();
}

void readTest(const store::Data &data, const suite::Test &test,
              const Checklist *replays, TestCoverage &entry,
              store::EventSet &set, std::vector<RequirementId> &replayed) {
  set = store::readEventSet(data, test.recordings);
  entry.lostData = any_of(test.runs, [&](const format::Run *run) {
    return data.incompleteRuns.contains(run->id);
  });
  for (const store::Recording *recording : test.recordings) {
    entry.lostData |= recording->lostData;
    if (!replays)
      continue;
    store::OrderedRead read = replays->replay(*recording, replayed);
    entry.lostOrder |= read.droppedRepeats;
    append_range(set.damage, read.damage);
  }
}

/// Of the tests from `first` up to `end`.
std::vector<Batch> readBatches(const store::Data &data,
                               const suite::Tests &tests, size_t first,
                               size_t end, const Checklist *replays,
                               Coverage &coverage) {
  std::vector<Batch> batches;
  for (size_t at = first; at < end; at += batchSize) {
    Batch &batch = batches.emplace_back(at);
    batch.sets.resize(std::min(batchSize, end - at));
    batch.replayed.resize(batch.sets.size());
  }
  parallelFor(first, end, [&](size_t at) {
    auto id = static_cast<TestId>(at);
    Batch &batch = batches[(at - first) / batchSize];
    readTest(data, tests[id], replays, coverage.tests[id],
             batch.sets[at - batch.first], batch.replayed[at - batch.first]);
  });
  parallelForEach(batches, std::mem_fn(&Batch::turnRound));
  return batches;
}

} // namespace

Coverage measure(const store::Data &data, const graph::Project &project,
                 const suite::Tests &tests, const Criterion &criterion) {
  if (criterion.isMcdc()) {
    Criterion vectors = criterion;
    vectors.kind = Criterion::Vectors;
    return conditionsOf(measure(data, project, tests, vectors), criterion);
  }
  Coverage coverage{criterion};
  coverage.skipped = project.skipped;
  coverage.damage = data.damage;
  coverage.tests.resize(tests.size());
  Checklist checklist(data, project, coverage);
  Measurer measurer(data, project, checklist, coverage);
  // Some batches are read while those before them are counted.
  std::vector<Batch> ready;
  for (size_t first = 0; first < tests.size() || !ready.empty();) {
    size_t end = std::min(first + 4 * batchSize, tests.size());
    std::vector<Batch> counted = std::move(ready);
    parallel::TaskGroup counting;
    counting.spawn([&] {
      for (const Batch &batch : counted)
        measurer.addTests(batch);
    });
    ready =
        readBatches(data, tests, std::exchange(first, end), end,
                    criterion.needsOrder() ? &checklist : nullptr, coverage);
  }
  measurer.finish();
  llvm::sort(coverage.damage);
  coverage.damage.erase(llvm::unique(coverage.damage), coverage.damage.end());
  settleStatuses(coverage);
  return coverage;
}

} // namespace covpath::criteria
