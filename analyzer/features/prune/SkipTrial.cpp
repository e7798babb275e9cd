// Runs each framework's program with its skip list, as the user will.

#include "prune/SkipTrial.h"

#include "process/ScratchFolder.h"
#include "prune/Skips.h"
#include "run/Frameworks.h"
#include "run/Scheduler.h"
#include "run/Suites.h"
#include "support/Paths.h"

using namespace llvm;
using covpath::format::Job;

namespace covpath::prune {
namespace {

/// The cases that one command runs.
struct Program {
  const Job *job = nullptr; ///< Of any of them.
  size_t cases = 0;
  std::set<std::string> kept;
};

struct WholeRun : run::Observer {
  Error onResult(const run::Result &result) override {
    if (result.run.job.name == name) {
      outcome = result.run.outcome;
      cause = result.cause;
    }
    return Error::success();
  }

  std::string name, cause;
  format::TestOutcome outcome{};
  /// Whether each case that the report lists has failed.
  std::optional<std::map<std::string, bool>> failures;
};

class Trial {
public:
  Trial(const suite::Tests &tests, const process::ScratchFolder &scratch)
      : scratch(scratch) {
    for (const suite::Test &test : tests)
      if (test.job() && test.kind != suite::TestKind::Case)
        jobs.push_back(*test.job());
  }

  Error check(const Program &program, ArrayRef<std::string> skipped,
              Notes &faults) {
    const Job &job = *program.job;
    const run::Framework &framework = run::frameworkOf(job.framework);
    // An override may choose cases in another way than the user will.
    format::Texts arguments =
        framework.Framework::selecting(job.launch.arguments, {}, skipped);
    WholeRun pruned, whole;
    COVPATH_TRY(runWhole(program, arguments, pruned));
    auto isMissing = [&](const std::string &name) {
      return pruned.failures && !pruned.failures->contains(name);
    };
    if (pruned.outcome <= format::TestOutcome::Skipped &&
        none_of(program.kept, isMissing))
      return Error::success();
    COVPATH_TRY(runWhole(program, job.launch.arguments, whole));
    size_t known = faults.size();
    if (whole.failures && pruned.failures)
      for (const auto &[name, hasFailed] : *whole.failures)
        if (!hasFailed && program.kept.contains(name) &&
            (isMissing(name) || pruned.failures->at(name)))
          faults.push_back(fmt::format(
              "{} {}", name, isMissing(name) ? "does not run" : "fails"));
    if (faults.size() == known &&
        pruned.outcome > std::max(whole.outcome, format::TestOutcome::Skipped))
      faults.push_back(fmt::format("{} fails ({})", job.program, pruned.cause));
    return Error::success();
  }

private:
  Error runWhole(const Program &program, const format::Texts &arguments,
                 WholeRun &result) {
    const run::Framework &framework = run::frameworkOf(program.job->framework);
    std::string file = scratch.path("report.xml");
    std::remove(file.c_str());
    Job job = *program.job;
    job.framework = format::FrameworkId::None;
    job.launch = run::unsharded(job.launch);
    job.launch.arguments = framework.wholeArguments(arguments, file);
    job.expectation.timeoutMicroseconds = SaturatingMultiply<uint64_t>(
        job.expectation.timeoutMicroseconds, program.cases);
    result.name = job.name = "all of " + job.program;
    // Of the cases that a fixture's cleanup waits for, only this job is to run.
    std::vector<Job> all{job};
    copy_if(jobs, std::back_inserter(all),
            [&](const Job &other) { return other.unit != job.unit; });
    COVPATH_TRY(run::runJobs(run::withNeeds(all, {0}), scratch.path("data"), 1,
                             result));
    if (auto report =
            expectedToOptional(framework.readReport(contentsOf(file)))) {
      result.failures.emplace();
      for (const run::ReportedCase &entry : report->cases)
        (*result.failures)[entry.name] |= entry.hasFailed;
    }
    return Error::success();
  }

  const process::ScratchFolder &scratch;
  std::vector<Job> jobs;
};

} // namespace

Expected<Notes> trySkipLists(const suite::Tests &tests,
                             const Pruning &pruning) {
  std::map<std::tuple<StringRef, StringRef, format::Texts>, Program> programs;
  for (TestId id : tests.ids()) {
    const Job *job = tests[id].job();
    if (!job || job->framework == format::FrameworkId::None)
      continue;
    Program &program =
        programs[{job->unit, job->launch.directory, job->launch.arguments}];
    program.job = job;
    ++program.cases;
    if (!pruning.isDropped[id])
      program.kept.insert(job->caseName);
  }
  process::ScratchFolder scratch =
      COVPATH_TRY(process::ScratchFolder::create());
  Trial trial(tests, scratch);
  Notes faults;
  for (const Program &program : make_second_range(programs))
    if (!program.kept.empty() && program.kept.size() < program.cases)
      COVPATH_TRY(trial.check(
          program, skippedCases(program.job->framework, tests, pruning),
          faults));
  return faults;
}

} // namespace covpath::prune
