// Gathers recordings and run files into named tests.

#include "suite/Tests.h"

#include "store/Folders.h"
#include "support/Filter.h"
#include "support/Text.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using covpath::format::Run;
using covpath::format::TestOutcome;
using covpath::store::Recording;

namespace covpath::suite {
namespace {

class Gatherer {
public:
  Gatherer(const store::Data &data, function_ref<bool(StringRef)> admitsFile) {
    std::map<uint64_t, std::vector<const Recording *>> byRun;
    for (const Recording &recording : data.recordings)
      if (admitsFile(recording.files.front().path))
        byRun[recording.info.header.run].push_back(&recording);
    for (const auto &[id, run] : data.runs)
      if (!run.job.name.empty() &&
          admitsFile(store::filePath("", format::runFile, id)))
        addRun(run, byRun[id]);
    addByHand(byRun[0]);
  }

  /// Puts the program's name in front of a name that several programs use.
  Tests finish() {
    std::set<std::string> prefixed;
    auto take = [&](const std::string &name) {
      auto given = byName.find(name);
      return (given == byName.end() || given->second.size() != 1) &&
             prefixed.insert(name).second;
    };
    Tests tests;
    tests.reserve(byName.size());
    for (auto &[name, programs] : byName) {
      for (auto &[program, test] : programs) {
        if (programs.size() > 1)
          do
            test.name.insert(0, program + ":");
          while (!take(test.name));
        tests.add(std::move(test));
      }
    }
    if (!prefixed.empty())
      std::ranges::sort(tests, {}, &Test::name);
    return tests;
  }

private:
  Test &testOf(StringRef name, StringRef program) {
    Test named{.name = validUtf8(name), .program = validUtf8(program)};
    named.givenName = named.name;
    return byName[named.name]
        .try_emplace(named.program, std::move(named))
        .first->second;
  }

  static void addResult(Test &test, const Run &run, TestOutcome outcome,
                        uint64_t microseconds) {
    if (!is_contained(test.runs, &run))
      test.runs.push_back(&run);
    test.outcome = std::max(test.outcome.value_or(outcome), outcome);
    test.microseconds = test.microseconds.value_or(0) + microseconds;
  }

  /// A process that inherited its test's name belongs to its ancestor's
  /// program.
  void addByHand(ArrayRef<const Recording *> recordings) {
    std::map<std::pair<StringRef, uint64_t>, StringRef> programOfProcess;
    std::set<uint64_t> hosts;
    for (const Recording *recording : recordings)
      if (recording->info.header.caseKind != format::NoCase)
        hosts.insert(recording->info.header.lineage[0]);
    for (const Recording *recording : recordings) {
      const store::TraceInfo &info = recording->info;
      StringRef program = info.program;
      for (uint64_t process : info.header.lineage)
        if (auto found = programOfProcess.find({info.test, process});
            found != programOfProcess.end())
          program = found->second;
      if (uint64_t self = info.header.lineage[0])
        programOfProcess[{info.test, self}] = program;
      Test *found = &testOf(info.test, program);
      // It would make the runner of some cases seem to cover all that they do.
      if (found->kind == TestKind::Host && !found->runs.empty())
        found = &testOf(info.test + " (by hand)", program);
      Test &test = *found;
      test.recordings.push_back(recording);
      if (hosts.contains(info.header.lineage[0]))
        test.kind = info.header.caseKind != format::NoCase ? TestKind::Case
                                                           : TestKind::Host;
    }
  }

  /// A case ends when its process starts a recording under another name.
  static const Recording *successor(ArrayRef<const Recording *> recordings) {
    const store::TraceInfo &first = recordings.front()->info;
    for (const Recording *later : recordings.drop_front())
      if (later->info.header.lineage[0] == first.header.lineage[0] &&
          (later->info.test != first.test ||
           later->info.header.caseKind == format::NoCase))
        return later;
    return nullptr;
  }

  /// What is known of a case apart from its program's outcome. `next` is the
  /// recording that its process began after it.
  static std::optional<TestOutcome> ownOutcome(const Run &run,
                                               const store::TraceInfo &info,
                                               const Recording *next) {
    using format::CaseEnding;
    auto printed =
        std::ranges::find(run.cases, info.test, &format::CaseResult::name);
    std::optional<TestOutcome> outcome;
    if (printed != run.cases.end())
      outcome = printed->outcome;
    if (!next && info.header.caseKind == format::FrameworkCase)
      return outcome.value_or(std::max(run.outcome, TestOutcome::Failed));
    if (!next)
      return run.outcome;
    switch (static_cast<CaseEnding>(next->info.header.lastEnding)) {
    case CaseEnding::Passed:
      return outcome.value_or(TestOutcome::Passed);
    case CaseEnding::Skipped:
      return TestOutcome::Skipped;
    case CaseEnding::Failed:
      return TestOutcome::Failed;
    case CaseEnding::Abandoned:
      return std::max(
          TestOutcome::Skipped,
          outcome.value_or(std::min(run.outcome, TestOutcome::Failed)));
    default:
      return outcome;
    }
  }

  void addRun(const Run &run, ArrayRef<const Recording *> recordings) {
    StringRef program = run.job.program;
    if (program.empty() && !recordings.empty())
      program = recordings.front()->info.program;
    Test &host = testOf(run.job.name, program);
    uint64_t inCases = 0;
    bool hasFailedCase = false;
    std::set<const Recording *> countedEnds;
    std::vector<Test *> cases;
    uint64_t caseEnd = 0;
    for (auto [index, recording] : enumerate(recordings)) {
      const store::TraceInfo &info = recording->info;
      if (info.header.caseKind == format::NoCase || info.test == run.job.name) {
        // A program that a case starts knows only the run's name.
        (info.header.started < caseEnd ? *cases.back() : host)
            .recordings.push_back(recording);
        continue;
      }
      Test &test = testOf(info.test, info.program);
      test.kind = TestKind::Case;
      host.kind = TestKind::Host;
      test.recordings.push_back(recording);
      // A case that forks has several recordings with one end.
      const Recording *next = successor(recordings.drop_front(index));
      uint64_t time =
          next && countedEnds.insert(next).second
              ? (next->info.header.started - info.header.started) / 1000
              : 0;
      TestOutcome outcome =
          ownOutcome(run, info, next)
              .value_or(std::min(run.outcome, TestOutcome::Failed));
      addResult(test, run, outcome, time);
      cases.push_back(&test);
      caseEnd = next ? next->info.header.started : UINT64_MAX;
      inCases += time;
      hasFailedCase |= outcome > TestOutcome::Skipped;
    }
    // Where a program fails and no case is to blame, all of them may be.
    bool hasFailedGroup = any_of(run.cases, [](const format::CaseResult &line) {
      return line.name == "GROUP SETUP" || line.name == "GROUP TEARDOWN";
    });
    if (run.outcome == TestOutcome::Failed && !hasFailedCase && !hasFailedGroup)
      for (Test *test : cases)
        addResult(*test, run, TestOutcome::Failed, 0);
    bool isExplained =
        hasFailedCase && !hasFailedGroup && run.outcome == TestOutcome::Failed;
    addResult(host, run, isExplained ? TestOutcome::Passed : run.outcome,
              run.microseconds - std::min(run.microseconds, inCases));
  }

  std::map<std::string, std::map<std::string, Test>> byName;
};

} // namespace

StringRef outcomeName(TestOutcome outcome) {
  return std::array{"passed", "skipped",   "not-run",
                    "failed", "timed-out", "crashed"}[static_cast<size_t>(
      outcome)];
}

size_t failedCount(const Tests &tests) {
  return count_if(tests, [](const Test &test) {
    return test.outcome > format::TestOutcome::Skipped;
  });
}

Tests gatherTests(const store::Data &data) {
  return Gatherer(data, [](StringRef) { return true; }).finish();
}

Expected<Tests> gatherTestsIn(const store::Data &data,
                              ArrayRef<std::string> folders) {
  StringSet<> names;
  for (const std::string &folder : folders)
    for (const std::string &file :
         COVPATH_TRY(store::listFiles(folder, format::runFile)))
      names.insert(sys::path::filename(file));
  Notes noted;
  for (const store::TraceEntry &trace :
       COVPATH_TRY(store::listTraces(folders, noted)))
    names.insert(sys::path::filename(trace.file.path));
  return Gatherer(data,
                  [&](StringRef file) {
                    return names.contains(sys::path::filename(file));
                  })
      .finish();
}

Expected<std::vector<bool>> matchTests(const Tests &tests, StringRef option,
                                       ArrayRef<std::string> patterns,
                                       bool byProgramToo) {
  Filter filter(patterns);
  std::vector<bool> matches;
  for (const Test &test : tests)
    matches.push_back(filter.matches(
        {test.name, test.givenName, byProgramToo ? test.program : test.name}));
  const std::string *pattern = filter.unused();
  if (!pattern)
    return matches;
  std::vector<std::string> names;
  for (const Test &test : tests)
    names.push_back(shellWord(test.name));
  return failure("{} {} matches no test. {}", option, shellWord(*pattern),
                 names.empty() ? "None has run yet"
                               : "The tests are " + shortList(names, 5));
}

Error selectTests(Tests &tests, ArrayRef<std::string> patterns) {
  if (patterns.empty())
    return Error::success();
  std::vector<bool> matches =
      COVPATH_TRY(matchTests(tests, "--test", patterns));
  Tests selected;
  for (auto [index, test] : enumerate(tests))
    if (matches[index])
      selected.add(std::move(test));
  tests = std::move(selected);
  return Error::success();
}

} // namespace covpath::suite
