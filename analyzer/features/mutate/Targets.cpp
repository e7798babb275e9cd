// What mutants are tried against, and how each of those is started.

#include "mutate/Targets.h"

#include "format/Fields.h"
#include "run/Frameworks.h"
#include "run/Suites.h"
#include "support/Text.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using covpath::format::FrameworkId;
using covpath::format::Job;
using covpath::format::TestOutcome;

namespace covpath::mutate {
namespace {

/// Linux takes no argument of 128 KB.
constexpr size_t maxSelectionSize = 120'000;

/// Equal for the cases that one command line can run together.
std::string groupKeyOf(const format::Run &run) {
  const Job &job = run.job;
  if (job.framework == FrameworkId::None)
    return std::to_string(run.id);
  format::Launch launch = job.launch;
  launch.arguments =
      run::frameworkOf(job.framework).selecting(launch.arguments, {}, {});
  std::string key;
  format::FieldWriter{key}(run.suite, launch, job.expectation, job.ties);
  return key;
}

class TargetLister {
public:
  TargetLister(const store::Data &data, const suite::Tests &tests,
               bool isCompared)
      : tests(tests), isCompared(isCompared) {
    for (const format::Run &run : make_second_range(data.runs)) {
      byUnit.emplace(std::pair(StringRef(run.suite), StringRef(run.job.unit)),
                     &run.job);
      if (run.job.framework != FrameworkId::None)
        caseNames[groupKeyOf(run)].push_back(run.job.caseName);
    }
  }

  Targets list() {
    std::vector<const format::Run *> runs;
    DenseMap<const format::Run *, std::vector<TestId>> byRun;
    for (TestId id : tests.ids()) {
      const suite::Test &test = tests[id];
      if (test.runs.empty())
        targets.leftOut.push_back(
            {test.name, "it was run by hand, so covpath cannot run it again"});
      else if (test.outcome > TestOutcome::Skipped && !canKill(test))
        targets.leftOut.push_back({test.name, "it fails with no mutant"});
      for (const format::Run *run : test.runs) {
        if (byRun[run].empty())
          runs.push_back(run);
        byRun[run].push_back(id);
      }
    }
    for (const format::Run *run : runs)
      addRun(*run, byRun[run]);
    targets.lockCount = locks.size();
    return std::move(targets);
  }

private:
  bool canKill(const suite::Test &test) const {
    return test.hasPassed() ||
           (isCompared && test.outcome == TestOutcome::Failed &&
            test.kind == suite::TestKind::Process);
  }

  /// As the runtime knows it.
  static std::string caseNameOf(const suite::Test &test) {
    for (const store::Recording *recording : test.recordings)
      if (recording->info.header.caseKind != format::NoCase)
        return recording->info.test;
    return "";
  }

  void addRun(const format::Run &run, std::vector<TestId> all) {
    std::erase_if(all, [&](TestId id) { return !canKill(tests[id]); });
    auto isCase = [&](TestId id) {
      return tests[id].kind == suite::TestKind::Case;
    };
    std::ranges::stable_partition(all, isCase);
    if (all.empty())
      return;
    Target whole{isCase(all.front()) ? validUtf8(run.job.name)
                                     : tests[all.front()].name,
                 xxHash64(run.job.program + '\n' + run.job.name), &run, all};
    place(whole);
    ArrayRef cases = ArrayRef(all).take_while(isCase);
    if (run.job.framework == FrameworkId::None &&
        all_of(cases, [&](TestId id) { return tests[id].canBeSkipped(); })) {
      Target part = whole;
      for (TestId id : cases) {
        part.name = tests[id].name;
        part.tests = {id};
        part.cases = {caseNameOf(tests[id])};
        part.key = format::mix(whole.key, xxHash64(part.cases.front()));
        whole.parts.push_back(targets.add(part));
        if (run.outcome != TestOutcome::Passed)
          whole.cases.push_back(part.cases.front());
      }
    }
    targets.add(std::move(whole));
  }

  /// Gives it a group and locks.
  void place(Target &target) {
    const Job &job = target.run->job;
    std::string key = groupKeyOf(*target.run);
    auto [entry, isNew] = groups.try_emplace(key, targets.groups.size());
    if (isNew)
      targets.groups.push_back(makeGroup(*target.run, caseNames[key]));
    target.group = entry->second;
    const Group &group = targets.groups[target.group];
    std::vector<const Job *> jobs{&job};
    append_range(jobs, concat<const Job *const>(group.before, group.after));
    for (const Job *one : jobs) {
      target.runsAlone |= one->ties.runsAlone;
      format::Texts names = one->ties.locks;
      names.push_back(one->program + '\n' + one->name);
      for (const std::string &name : names)
        target.locks.push_back(
            locks.try_emplace(name, locks.size()).first->second);
    }
  }

  Group makeGroup(const format::Run &run, format::Texts names) const {
    const Job &job = run.job;
    Group group{{}, {}, std::move(names), !isCompared};
    if (job.framework != FrameworkId::None)
      for (StringRef argument :
           run::frameworkOf(job.framework)
               .selecting(job.launch.arguments, {}, group.caseNames))
        group.canShare &= argument.size() < maxSelectionSize;
    std::vector<const Job *> order = inOrder(neededBy(run));
    auto own = find(order, &job);
    group.before.assign(order.begin(), own);
    group.after.assign(own + 1, order.end());
    return group;
  }

  /// With the run's own job.
  std::vector<const Job *> neededBy(const format::Run &run) const {
    std::vector<const Job *> jobs{&run.job};
    std::set<StringRef> units{run.job.unit};
    for (size_t next = 0; next < jobs.size(); ++next)
      for (StringRef unit : jobs[next]->ties.needs)
        if (units.insert(unit).second)
          append_range(jobs, make_second_range(make_range(
                                 byUnit.equal_range({run.suite, unit}))));
    return jobs;
  }

  /// Each after those that it waits for.
  static std::vector<const Job *> inOrder(std::vector<const Job *> jobs) {
    std::ranges::sort(jobs, {}, &Job::position);
    for (auto next = jobs.begin(); next != jobs.end(); ++next) {
      auto ready = std::find_if(next, jobs.end(), [&](const Job *job) {
        return std::none_of(next, jobs.end(), [&](const Job *other) {
          return is_contained(job->ties.after, other->unit);
        });
      });
      if (ready != jobs.end())
        std::rotate(next, ready, ready + 1);
    }
    return jobs;
  }

  const suite::Tests &tests;
  bool isCompared;
  Targets targets;
  /// By suite and CTest test.
  std::multimap<std::pair<StringRef, StringRef>, const Job *> byUnit;
  StringMap<format::Texts> caseNames;
  StringMap<size_t> groups;
  StringMap<uint32_t> locks;
};

} // namespace

Targets listTargets(const store::Data &data, const suite::Tests &tests,
                    bool isCompared) {
  return TargetLister(data, tests, isCompared).list();
}

} // namespace covpath::mutate
