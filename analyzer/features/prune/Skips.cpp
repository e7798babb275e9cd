// What a pruning means for the runners: what to tell them, and what it saves.

#include "prune/Skips.h"

#include "prune/Needs.h"
#include "run/Frameworks.h"
#include "run/SkipList.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using covpath::format::FrameworkId;

namespace covpath::prune {
namespace {

/// Linux takes no longer argument.
constexpr size_t maxArgumentSize = 128 * 1024 - 1;
/// CMake compiles a regular expression into less than 64 KB, in which each name
/// and each escape takes this much beside its letters.
constexpr size_t maxPatternSize = 65000, patternOverhead = 8;

StringRef runnerOf(FrameworkId framework) {
  return std::array{
      "", "gtest", "catch2", "catch2", "doctest", "boost"}[static_cast<size_t>(
      framework)];
}

/// For each CTest test, whether all of it is dropped.
std::map<StringRef, bool> droppedUnits(const suite::Tests &tests,
                                       const Pruning &pruning) {
  std::map<StringRef, bool> units;
  for (TestId id : tests.ids())
    for (const format::Run *run : tests[id].runs)
      if (!run->job.unit.empty())
        units.try_emplace(run->job.unit, true).first->second &=
            pruning.isDropped[id] != 0;
  return units;
}

std::vector<TestId> casesOf(StringRef runner, const suite::Tests &tests) {
  std::vector<TestId> cases = tests.ids();
  std::erase_if(cases, [&](TestId id) {
    return !tests[id].job() || runnerOf(tests[id].job()->framework) != runner;
  });
  return cases;
}

/// The dropped cases whose filter would also skip a kept one.
std::set<TestId> droppedLookalikes(ArrayRef<TestId> cases,
                                   const suite::Tests &tests,
                                   const Pruning &pruning) {
  std::set<TestId> found;
  if (!cases.empty())
    for (auto [other, id] : findLookalikes(tests, cases))
      if (pruning.isDropped[id] && !pruning.isDropped[other])
        found.insert(id);
  return found;
}

void noteStillRun(const suite::Tests &tests, const std::set<TestId> &ids,
                  StringRef cause, const std::string &kind, Notes &notes) {
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (TestId id : ids)
    names.push_back(tests[id].name);
  if (!ids.empty())
    notes.push_back(fmt::format("this does not skip {} ({}): {}",
                                counted(ids.size(), kind + " test"),
                                shortList(names), cause));
}

Expected<std::string> ctestPattern(const suite::Tests &tests,
                                   const Pruning &pruning,
                                   const std::string &kind, Notes &notes) {
  std::map<StringRef, bool> units = droppedUnits(tests, pruning);
  if (units.empty())
    return failure("--format ctest needs the data of `covpath run --ctest`");
  std::vector<std::string> names;
  size_t size = 0, surplus = 0;
  for (auto [name, isDropped] : units) {
    if (!isDropped)
      continue;
    std::string escaped;
    for (char letter : name)
      escaped += (StringRef("\\^$.[]|()*+?").contains(letter) ? "\\" : "") +
                 std::string(1, letter);
    size += name.size() + patternOverhead * (1 + escaped.size() - name.size());
    if (size > maxPatternSize)
      ++surplus;
    else
      names.push_back(std::move(escaped));
  }
  std::set<TestId> stillRun;
  for (TestId id : tests.ids())
    if (pruning.isDropped[id] &&
        (!tests[id].job() || !units[tests[id].job()->unit]))
      stillRun.insert(id);
  noteStillRun(tests, stillRun,
               fmt::format("CTest skips only whole tests of its own{}",
                           kind == "dropped"
                               ? ". --unit program chooses with that in mind"
                               : ""),
               kind, notes);
  if (surplus != 0)
    notes.push_back(
        fmt::format("CTest takes no longer pattern, so this leaves {} to run",
                    counted(surplus, kind + " test")));
  return names.empty() ? "^$" : "^(" + join(names, "|") + ")$";
}

} // namespace

std::vector<std::string> runnerNames() {
  return {"gtest", "catch2", "doctest", "boost", "ctest", ownRunner.str()};
}

std::string ownSkipList(const suite::Tests &tests, const Pruning &pruning) {
  std::vector<std::string> names;
  std::vector<const format::Job *> jobs;
  for (TestId id : tests.ids()) {
    if (!pruning.isDropped[id] || !tests[id].canBeSkipped())
      continue;
    names.push_back(tests[id].program + ":" + tests[id].givenName);
    if (tests[id].job())
      jobs.push_back(tests[id].job());
  }
  return run::skipListText(names, jobs);
}

std::vector<std::string> skippedCases(FrameworkId framework,
                                      const suite::Tests &tests,
                                      const Pruning &pruning) {
  std::vector<TestId> cases = casesOf(runnerOf(framework), tests);
  std::set<TestId> stillRun = droppedLookalikes(cases, tests, pruning);
  std::set<std::string> names;
  for (TestId id : cases)
    if (pruning.isDropped[id] && !stillRun.contains(id))
      names.insert(tests[id].job()->caseName);
  return {names.begin(), names.end()};
}

Expected<std::string> skipArgument(StringRef runner, const suite::Tests &tests,
                                   const Pruning &pruning, Notes &notes,
                                   const std::string &kind) {
  if (runner == "ctest")
    return ctestPattern(tests, pruning, kind, notes);
  if (runner == ownRunner) {
    std::set<TestId> stillRun;
    for (TestId id : tests.ids())
      if (pruning.isDropped[id] && !tests[id].canBeSkipped() &&
          tests[id].kind != suite::TestKind::Host)
        stillRun.insert(id);
    noteStillRun(tests, stillRun,
                 "this list is for cases that share a process and can be "
                 "skipped, as under Unity and cmocka",
                 kind, notes);
    return StringRef(ownSkipList(tests, pruning)).drop_back().str();
  }
  std::vector<TestId> cases = casesOf(runner, tests);
  if (cases.empty())
    return failure("--format {} needs tests of that framework, recorded by "
                   "`covpath run`. The data has none; try --format {}",
                   runner, kind == "dropped" ? "dropped" : "json");
  noteStillRun(tests, droppedLookalikes(cases, tests, pruning),
               "another program has a kept test of such a name", kind, notes);
  const format::Job &first = *tests[cases.front()].job();
  std::string argument =
      run::frameworkOf(first.framework)
          .skipArgument(skippedCases(first.framework, tests, pruning),
                        first.launch.arguments);
  if (argument.size() > maxArgumentSize)
    notes.push_back(fmt::format(
        "warning: this is too long for a command line.{}",
        runner == "gtest" ? " Save it, and use --gtest_flagfile=FILE" : ""));
  return argument;
}

Savings savingsOf(const suite::Tests &tests, const Pruning &pruning,
                  StringRef runner) {
  std::set<TestId> lookalikes;
  for (StringRef name : runnerNames())
    lookalikes.merge(droppedLookalikes(casesOf(name, tests), tests, pruning));
  std::map<const format::Run *, bool> isSpare;
  for (TestId id : tests.ids())
    for (const format::Run *run : tests[id].runs)
      isSpare.try_emplace(run, true).first->second &=
          pruning.isDropped[id] != 0 && !lookalikes.contains(id);
  std::map<StringRef, size_t> runsInUnit;
  for (const format::Run *run : make_first_range(isSpare))
    ++runsInUnit[run->job.unit];

  Savings savings{!isSpare.empty()};
  std::map<StringRef, bool> units = droppedUnits(tests, pruning);
  std::set<StringRef> runners;
  std::set<const format::Run *> skippable;
  for (auto [run, spare] : isSpare) {
    const format::Job &job = run->job;
    StringRef own = runnerOf(job.framework);
    bool sharesProcess =
        !own.empty() && (job.unit.empty() || runsInUnit[job.unit] > 1);
    bool byCTest = units[job.unit];
    bool byOwn = spare && (sharesProcess || job.unit.empty());
    if (byCTest || byOwn)
      skippable.insert(run);
    if (byCTest || (byOwn && !own.empty()))
      runners.insert(byCTest ? "ctest" : own);
    uint64_t time = sharesProcess ? run->caseMicroseconds : run->microseconds;
    savings.totalMicroseconds += time;
    if ((byCTest && (runner.empty() || runner == "ctest")) ||
        (byOwn && (runner.empty() || runner == own)))
      savings.savedMicroseconds += time;
  }
  for (TestId id : tests.ids()) {
    const suite::Test &test = tests[id];
    bool skipsRun = test.runs.empty() ? test.kind != suite::TestKind::Case
                                      : skippable.contains(test.runs.front());
    if (!pruning.isDropped[id])
      continue;
    if (!test.canBeSkipped()) {
      savings.unskippable += skipsRun ? 0 : 1;
      continue;
    }
    if (!skipsRun)
      runners.insert(ownRunner);
    if (runner == ownRunner || (runner.empty() && !skipsRun))
      savings.savedMicroseconds += test.microseconds.value_or(0);
  }
  savings.runners.assign(runners.begin(), runners.end());
  return savings;
}

} // namespace covpath::prune
