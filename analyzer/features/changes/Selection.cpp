// Chooses the tests that must run again.

#include "changes/Selection.h"

#include "format/Fields.h"

using namespace llvm;
using covpath::format::Job;

namespace covpath::changes {
namespace {

using Key = std::pair<StringRef, StringRef>;
Key keyOf(const Job &job) { return {job.program, job.name}; }

/// All that decides how it is started and judged.
std::string definitionOf(const Job &job) {
  std::string bytes;
  format::FieldWriter{bytes}(job.launch, job.framework, job.caseName,
                             job.expectation, job.ties.needs, job.testFunctions,
                             job.testCallers);
  return bytes;
}

class Selector {
public:
  Selector(const Impact &impact, Selection &selection)
      : impact(impact), selection(selection), tests(selection.tests),
        ofRun(impact.ofRun) {}

  void run(ArrayRef<Job> jobs) {
    tests = suite::gatherTests(*impact.data);
    compareJobs(jobs);
    selection.reasons.resize(tests.size());
    addRecordings();
    for (auto [test, reasons] : zip(tests, selection.reasons))
      if (test.outcome > format::TestOutcome::Skipped)
        reasons.insert("it did not pass");
    do
      addRuns();
    while (addDependents());
    for (uint64_t run : impact.due)
      if (!selection.runs.contains(run))
        ofRun[run].insert(
            "an earlier change affected it, and it has not run since");
    addRuns();
  }

private:
  void compareJobs(ArrayRef<Job> jobs) {
    std::multimap<Key, const format::Run *> recorded;
    for (const format::Run &run : make_second_range(impact.data->runs))
      recorded.emplace(keyOf(run.job), &run);
    for (const Job &job : jobs) {
      for (const format::Run *run :
           make_second_range(make_range(recorded.equal_range(keyOf(job)))))
        if (definitionOf(run->job) != definitionOf(job))
          ofRun[run->id].insert("its command or its options changed");
      if (recorded.contains(keyOf(job)))
        continue;
      format::Run &run = selection.newRuns.emplace_back(0, "", job);
      tests.add({job.name,
                 job.program,
                 job.name,
                 suite::TestKind::Process,
                 {},
                 {&run}});
      ofRun[run.id].insert("it is new");
    }
  }

  /// A case can leave anything behind for the later ones of its process, or
  /// end that process.
  void addRecordings() {
    std::map<const store::Recording *, TestId> owners;
    for (TestId id : tests.ids())
      for (const store::Recording *recording : tests[id].recordings)
        owners[recording] = id;
    std::map<uint64_t, TestId> firstAffected;
    for (const store::Recording &recording : impact.data->recordings) {
      const format::TraceHeader &header = recording.info.header;
      uint64_t process = header.run != 0 ? header.run : header.lineage[0];
      TestId id = owners.at(&recording);
      Reasons &reasons = selection.reasons[id];
      reasons.set_union(impact.ofRecording.at(&recording));
      if (!reasons.empty())
        firstAffected.try_emplace(process, id);
      auto first = firstAffected.find(process);
      if (!reasons.empty() || first == firstAffected.end())
        continue;
      if (tests[first->second].kind == suite::TestKind::Host)
        reasons = selection.reasons[first->second];
      else if (tests[id].kind != suite::TestKind::Host)
        reasons.insert(fmt::format("it runs after {} in one process",
                                   tests[first->second].name));
    }
  }

  void addRuns() {
    for (auto [test, reasons] : zip(tests, selection.reasons)) {
      for (const format::Run *run : test.runs)
        reasons.set_union(ofRun[run->id]);
      for (const format::Run *run : test.runs)
        if (!reasons.empty())
          selection.runs.insert(run->id);
    }
  }

  /// Those that need an affected test, or read what it writes. Returns whether
  /// it has found any.
  bool addDependents() {
    const auto &runs = impact.data->runs;
    std::map<StringRef, StringRef> units, writers;
    for (const auto &[id, run] : runs)
      if (selection.runs.contains(id))
        units.emplace(run.job.unit, run.job.name);
    for (const format::Run &run : selection.newRuns)
      units.emplace(run.job.unit, run.job.name);
    auto forEachFile = [&](auto files, auto take) {
      for (const format::Dependencies &list : impact.dependencies)
        for (const format::Dependencies::Entry &entry : list.entries)
          if (auto run = runs.find(entry.run); run != runs.end())
            for (uint32_t file : entry.*files)
              take(run->second, list.files[file].path);
    };
    bool hasGrown = false;
    auto depend = [&](const format::Run &run, const auto &affected,
                      StringRef key) {
      auto found = affected.find(key);
      if (found != affected.end() && !selection.runs.contains(run.id))
        hasGrown |= ofRun[run.id].insert(
            fmt::format("it depends on {}", found->second));
    };
    forEachFile(&format::Dependencies::Entry::writes,
                [&](const format::Run &run, StringRef path) {
                  if (selection.runs.contains(run.id))
                    writers.emplace(path, run.job.name);
                });
    forEachFile(&format::Dependencies::Entry::reads,
                [&](const format::Run &run, StringRef path) {
                  depend(run, writers, path);
                });
    for (const format::Run &run : make_second_range(runs))
      for (StringRef unit : run.job.ties.after)
        depend(run, units, unit);
    return hasGrown;
  }

  const Impact &impact;
  Selection &selection;
  suite::Tests &tests;
  std::map<uint64_t, Reasons> ofRun;
};

} // namespace

std::vector<size_t> Selection::choose(ArrayRef<Job> jobs) const {
  std::set<Key> wanted;
  for (const suite::Test &test : tests)
    for (const format::Run *run : test.runs)
      if (runs.contains(run->id))
        wanted.insert(keyOf(run->job));
  std::vector<size_t> chosen;
  for (auto [index, job] : enumerate(jobs))
    if (wanted.contains(keyOf(job)))
      chosen.push_back(index);
  return chosen;
}

bool Selection::isShown(TestId id) const {
  return tests[id].kind != suite::TestKind::Host ||
         (!reasons[id].empty() && none_of(tests.ids(), [&](TestId other) {
           return other != id && tests[other].program == tests[id].program &&
                  !reasons[other].empty();
         }));
}

Selection selectTests(const Impact &impact, ArrayRef<Job> jobs) {
  Selection selection;
  Selector(impact, selection).run(jobs);
  return selection;
}

} // namespace covpath::changes
