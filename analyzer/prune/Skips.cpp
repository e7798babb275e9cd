// What a pruning means for the runners: what to tell them, and what it saves.

#include "prune/Skips.h"

#include "prune/Needs.h"
#include "run/Frameworks.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;
using covpath::format::Framework;
using covpath::suite::TestId;

namespace covpath::prune {
namespace {

/// Linux takes no longer argument.
constexpr size_t maxArgumentSize = 128 * 1024 - 1;
/// CMake compiles a regular expression into less than 64 KB, in which each name
/// takes this much beside its letters.
constexpr size_t maxPatternSize = 65000, patternSizePerName = 8;

StringRef runnerOf(Framework framework) {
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

void noteStillRun(const suite::Tests &tests, const std::set<TestId> &ids,
                  StringRef cause, Notes &notes) {
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (TestId id : ids)
    names.push_back(tests[id].name);
  if (!ids.empty())
    notes.push_back(fmt::format("this does not skip {} ({}): {}",
                                counted(ids.size(), "dropped test"),
                                shortList(names), cause));
}

Expected<std::string> ctestPattern(const suite::Tests &tests,
                                   const Pruning &pruning, Notes &notes) {
  std::map<StringRef, bool> units = droppedUnits(tests, pruning);
  if (units.empty())
    return failure("--format ctest needs the data of `covpath run --ctest`");
  std::vector<std::string> names;
  size_t size = 0, surplus = 0;
  for (auto [name, isDropped] : units) {
    if (!isDropped)
      continue;
    size += name.size() + patternSizePerName;
    if (size > maxPatternSize) {
      ++surplus;
      continue;
    }
    std::string &escaped = names.emplace_back();
    for (char letter : name)
      escaped += (StringRef("\\^$.[]|()*+?").contains(letter) ? "\\" : "") +
                 std::string(1, letter);
  }
  std::set<TestId> stillRun;
  for (TestId id : tests.ids())
    if (pruning.isDropped[id] &&
        (!tests[id].job() || !units[tests[id].job()->unit]))
      stillRun.insert(id);
  noteStillRun(tests, stillRun,
               "CTest skips only whole tests of its own. --unit program "
               "chooses with that in mind",
               notes);
  if (surplus != 0)
    notes.push_back(fmt::format(
        "CTest takes no longer pattern, so this leaves {} to run. From CMake "
        "3.29, give --format dropped to `ctest --exclude-from-file`",
        counted(surplus, "dropped test")));
  return names.empty() ? "^$" : "^(" + join(names, "|") + ")$";
}

} // namespace

std::vector<std::string> runnerNames() {
  return {"gtest", "catch2", "doctest", "boost", "ctest"};
}

Expected<std::string> skipArgument(StringRef runner, const suite::Tests &tests,
                                   const Pruning &pruning, Notes &notes) {
  if (runner == "ctest")
    return ctestPattern(tests, pruning, notes);
  std::vector<TestId> cases = tests.ids();
  std::erase_if(cases, [&](TestId id) {
    return !tests[id].job() || runnerOf(tests[id].job()->framework) != runner;
  });
  if (cases.empty())
    return failure("--format {} needs tests of that framework, recorded by "
                   "`covpath run`. The data has none; try --format dropped",
                   runner);
  std::set<TestId> stillRun;
  for (auto [other, id] : findLookalikes(tests, cases))
    if (pruning.isDropped[id] && !pruning.isDropped[other])
      stillRun.insert(id);
  noteStillRun(tests, stillRun,
               "another program has a kept test of such a name", notes);
  std::set<std::string> names;
  for (TestId id : cases)
    if (pruning.isDropped[id] && !stillRun.contains(id))
      names.insert(tests[id].job()->caseName);
  const format::Job &first = *tests[cases.front()].job();
  std::string argument =
      run::frameworkOf(first.framework)
          .skipArgument(std::vector(names.begin(), names.end()),
                        first.launch.arguments);
  if (argument.size() > maxArgumentSize)
    notes.push_back(fmt::format(
        "warning: this is too long for a command line.{}",
        runner == "gtest" ? " Save it, and use --gtest_flagfile=FILE" : ""));
  return argument;
}

Savings savingsOf(const suite::Tests &tests, const Pruning &pruning) {
  std::map<const format::Run *, bool> isSkipped;
  for (TestId id : tests.ids())
    for (const format::Run *run : tests[id].runs)
      isSkipped.try_emplace(run, true).first->second &=
          pruning.isDropped[id] != 0;
  std::map<StringRef, size_t> runsInUnit;
  for (const format::Run *run : make_first_range(isSkipped))
    ++runsInUnit[run->job.unit];

  Savings savings{!isSkipped.empty()};
  std::map<StringRef, bool> units = droppedUnits(tests, pruning);
  std::set<StringRef> runners;
  for (auto [run, skipped] : isSkipped) {
    const format::Job &job = run->job;
    bool sharesProcess = job.framework != Framework::None &&
                         (job.unit.empty() || runsInUnit[job.unit] > 1);
    uint64_t time = sharesProcess ? run->caseMicroseconds : run->microseconds;
    savings.totalMicroseconds += time;
    savings.savedMicroseconds += skipped ? time : 0;
    if (skipped && sharesProcess)
      runners.insert(runnerOf(job.framework));
    if (units[job.unit])
      runners.insert("ctest");
  }
  savings.runners.assign(runners.begin(), runners.end());
  for (TestId id : tests.ids())
    if (pruning.isDropped[id] && tests[id].kind == suite::TestKind::Case &&
        (tests[id].runs.empty() || !isSkipped[tests[id].runs.front()]))
      ++savings.unskippable;
  return savings;
}

} // namespace covpath::prune
