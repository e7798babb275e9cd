// Decides how a test ended.

#include "run/Verdict.h"

#include "run/Answers.h"
#include "run/CMakePattern.h"
#include "run/Frameworks.h"
#include "run/Tap.h"

#include "llvm/ADT/StringExtras.h"

#include <csignal>
#include <map>

using namespace llvm;
using covpath::format::TestOutcome;

namespace covpath::run {
namespace {

using Verdict = std::pair<TestOutcome, std::string>;

/// CTest reads the output by lines, and ends each with a line feed alone. A
/// zero byte ends a line too.
const std::string *findMatch(const format::Texts &patterns, StringRef output) {
  if (patterns.empty())
    return nullptr;
  std::string lines = join(split(output, "\r\n"), "\n");
  std::ranges::replace(lines, '\0', '\n');
  if (!lines.empty() && lines.back() != '\n')
    lines += '\n';
  auto found = find_if(patterns, [&](StringRef pattern) {
    return matchesCMakePattern(pattern, lines);
  });
  return found == patterns.end() ? nullptr : &*found;
}

/// A shell reports its command's signal as an exit code.
bool isCrashInShell(const format::Job &job, int code) {
  return job.launch.arguments.front() == "/bin/sh" &&
         is_contained({SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGKILL, SIGSEGV},
                      code - 128);
}

/// CTest's rules, which with no property set are everyone's.
Verdict byExpectation(const format::Job &job,
                      const process::Termination &termination,
                      StringRef output) {
  const format::Expectation &expected = job.expectation;
  if (termination.kind != process::Termination::Exited)
    return {termination.kind == process::Termination::TimedOut
                ? TestOutcome::TimedOut
                : TestOutcome::Crashed,
            termination.text()};
  auto code = static_cast<uint32_t>(termination.code);
  if (is_contained(expected.skipExits, code) ||
      findMatch(expected.skipPatterns, output))
    return {TestOutcome::Skipped, ""};
  std::string fault;
  if (const std::string *pattern = findMatch(expected.failPatterns, output))
    fault = fmt::format("its output matches '{}'", *pattern);
  else if (expected.passPatterns.empty())
    fault = is_contained(expected.okExits, code) ? "" : termination.text();
  else if (!findMatch(expected.passPatterns, output))
    fault = fmt::format("its output does not match '{}'",
                        expected.passPatterns.front());
  if (fault.empty() != expected.willFail)
    return {TestOutcome::Passed, ""};
  if (expected.willFail)
    return {TestOutcome::Failed, "it passed, but WILL_FAIL is set"};
  return {isCrashInShell(job, termination.code) ? TestOutcome::Crashed
                                                : TestOutcome::Failed,
          fault};
}

/// A filter that matches nothing still exits with 0.
void confirm(Result &result, const process::Termination &termination,
             StringRef text) {
  format::Run &run = result.run;
  Expected<Report> report = frameworkOf(run.job.framework).readReport(text);
  std::string doubt = "the program ran no case of that name";
  bool ran = false, wasSkipped = true;
  if (!report)
    doubt = toString(report.takeError());
  else
    result.output += report->failures;
  for (const ReportedCase &entry :
       report ? ArrayRef(report->cases) : ArrayRef<ReportedCase>()) {
    if (entry.name == run.job.caseName) {
      ran = true;
      wasSkipped &= entry.wasSkipped;
      run.caseMicroseconds += entry.microseconds;
    } else if (!entry.wasSkipped) {
      run.alsoRan.push_back(entry.name);
    }
  }
  bool exitsAsSkipped =
      termination.kind == process::Termination::Exited && run.alsoRan.empty() &&
      termination.code == frameworkOf(run.job.framework).skipExitCode();
  if (ran && wasSkipped &&
      (run.outcome == TestOutcome::Passed || exitsAsSkipped)) {
    run.outcome = TestOutcome::Skipped;
  } else if (!ran && run.outcome == TestOutcome::Passed) {
    run.outcome = TestOutcome::NotRun;
    result.cause = doubt;
  }
}

/// Unity prints `file:line:name:PASS`, its fixture `TEST(group, name) PASS`,
/// and cmocka `[       OK ] name`.
std::optional<format::CaseResult> printedResult(StringRef line) {
  for (auto [prefix, outcome] :
       {std::pair{"[       OK ] ", TestOutcome::Passed},
        {"[  SKIPPED ] ", TestOutcome::Skipped},
        {"[  FAILED  ] ", TestOutcome::Failed},
        {"[  ERROR   ] ", TestOutcome::Failed}})
    if (size_t at = line.find(prefix); at != StringRef::npos)
      return {{line.substr(at + strlen(prefix)).trim().str(), outcome}};
  for (auto [word, outcome] : {std::pair{"FAIL", TestOutcome::Failed},
                               {"IGNORE", TestOutcome::Skipped},
                               {"PASS", TestOutcome::Passed}}) {
    size_t at = line.find(fmt::format(":{}", word));
    if (at != StringRef::npos)
      return {{line.take_front(at).rsplit(':').second.str(), outcome}};
    if (line.starts_with("TEST(") &&
        line.rtrim().ends_with(fmt::format(") {}", word)))
      return {{line.rtrim().rsplit(' ').first.str(), outcome}};
  }
  return std::nullopt;
}

std::vector<format::CaseResult> printedResults(StringRef output) {
  std::map<std::string, TestOutcome> worst;
  for (StringRef line : split(output, '\n'))
    if (auto result = printedResult(line); result && !result->name.empty())
      worst[result->name] = std::max(worst[result->name], result->outcome);
  std::vector<format::CaseResult> results;
  results.reserve(worst.size());
  for (const auto &[name, outcome] : worst)
    results.push_back({name, outcome});
  return results;
}

} // namespace

void judge(Result &result, const process::Termination &termination,
           StringRef output, StringRef report) {
  format::Run &run = result.run;
  run.microseconds = termination.microseconds;
  std::tie(run.outcome, result.cause) =
      byExpectation(run.job, termination, output);
  result.output = output;
  result.termination = termination;
  if (run.job.framework != format::FrameworkId::None) {
    confirm(result, termination, report);
    return;
  }
  if (std::optional<Answer> answer = answerOf(run.job)) {
    if (run.outcome == TestOutcome::Passed)
      result.cause = faultOf(output, *answer);
    else if (termination.kind == process::Termination::Exited)
      result.cause += fmt::format(", not {}", run.job.expectation.okExits[0]);
    if (!result.cause.empty())
      run.outcome = std::max(run.outcome, TestOutcome::Failed);
    return;
  }
  run.cases = printedResults(output.str() + "\n" + result.errors);
  // CTest knows no TAP, and `--ok-exit` says that failures are expected.
  if (run.outcome != TestOutcome::Passed || !run.job.unit.empty() ||
      run.job.expectation.okExits != format::Expectation().okExits)
    return;
  if (std::optional<TapReport> tap = readTap(output)) {
    result.cause = tap->fault;
    run.outcome = !tap->fault.empty() ? TestOutcome::Failed
                  : tap->skipsAll     ? TestOutcome::Skipped
                                      : TestOutcome::Passed;
  }
}

} // namespace covpath::run
