// Splits a framework's program into one job for each of its cases.

#include "run/Cases.h"

#include "run/Frameworks.h"
#include "run/Scheduler.h"
#include "support/Paths.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using covpath::format::Job;
using covpath::format::Texts;

namespace covpath::run {
namespace {

/// A test's own timeout may be too short for a list of thousands.
constexpr uint64_t leastListMicroseconds = 60'000'000;

/// A property that judges the whole program's output or exit would mean
/// something else for one case.
const char *propertyAgainstSplit(const Job &job, const Framework &framework) {
  const format::Expectation &expected = job.expectation;
  if (expected.willFail)
    return "WILL_FAIL";
  if (!expected.passPatterns.empty())
    return "PASS_REGULAR_EXPRESSION";
  if (framework.hidesOutput() && !expected.failPatterns.empty())
    return "FAIL_REGULAR_EXPRESSION";
  if (framework.hidesOutput() && !expected.skipPatterns.empty())
    return "SKIP_REGULAR_EXPRESSION";
  return job.ties.isFixture ? "a fixture property" : nullptr;
}

std::vector<Job> jobsFor(const Job &whole, format::FrameworkId kind,
                         const Texts &cases) {
  std::vector<Job> jobs;
  StringSet<> listed, taken;
  for (const std::string &name : cases)
    listed.insert(name);
  Texts arguments = frameworkOf(kind).withFilter(whole.launch);
  for (auto [index, name] : enumerate(cases)) {
    if (frameworkOf(kind).isDisabled(name, whole.launch))
      continue;
    Job &job = jobs.emplace_back(whole);
    job.framework = kind;
    job.launch.arguments = arguments;
    job.name = job.caseName = name;
    job.caseIndex = index + 1;
    for (size_t copy = 2; job.name.empty() || !taken.insert(job.name).second;)
      do
        job.name = fmt::format("{} #{}", name, copy++);
      while (listed.contains(job.name));
  }
  return jobs;
}

} // namespace

Expected<Texts> CaseLister::list(const Job &job, format::FrameworkId kind) {
  const Framework &framework = frameworkOf(kind);
  if (const char *property = propertyAgainstSplit(job, framework))
    return failure("it has {}", property);
  if (std::string option = framework.optionAgainstSplit(job.launch);
      !option.empty())
    return failure("{} needs all cases in one process", option);
  std::string file = scratch.path("list.xml");
  std::remove(file.c_str());
  Texts arguments =
      COVPATH_TRY(framework.listArguments(job.launch.arguments, file));
  format::Launch launch = unsharded(job.launch);
  launch.arguments = std::move(arguments);
  launch.environment.push_back("COVPATH_DIR=" + scratch.path("unused"));
  process::Completion listing = COVPATH_TRY(
      process::run(launch, std::max(job.expectation.timeoutMicroseconds,
                                    leastListMicroseconds) /
                               1e6));
  Expected<Texts> cases = framework.readList(
      sys::fs::exists(file) ? contentsOf(file) : listing.output);
  if (cases && listing.kind == process::Termination::Exited &&
      (!cases->empty() || listing.code == 0))
    return cases;
  consumeError(cases.takeError());
  return failure("it did not list its cases ({})", listing.text());
}

/// CTest can have a test for each of a program's thousands of cases.
void CaseLister::noteOnce(const std::string &key, const std::string &text) {
  if (noted.insert(key).second)
    notes.push_back(text);
}

Expected<std::vector<Job>> CaseLister::split(const Job &job) {
  std::optional<std::string> program =
      expectedToOptional(process::findProgram(job.launch));
  if (!program)
    return std::vector{job};
  auto [frameworks, isNew] = frameworksByProgram.try_emplace(*program);
  if (isNew)
    frameworks->second = frameworksIn(*program);
  std::string reason;
  StringRef name;
  for (format::FrameworkId kind : frameworks->second) {
    Expected<Texts> cases = list(job, kind);
    if (cases) {
      for (const std::string &option :
           frameworkOf(kind).idleOptions(job.launch))
        noteOnce(option,
                 fmt::format("warning: {} has no effect: covpath runs "
                             "each case by itself, and reads its result",
                             option));
      return jobsFor(job, kind, *cases);
    }
    name = frameworkOf(kind).name();
    reason = toString(cases.takeError());
  }
  if (!reason.empty())
    noteOnce(*program + reason,
             fmt::format("{} uses {}, but counts as one test: {}", job.name,
                         name, reason));
  return std::vector{job};
}

} // namespace covpath::run
