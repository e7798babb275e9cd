// One trial: a run of some targets in one process, with at most one mutant on.

#include "mutate/Trial.h"

#include "format/Abi.h"
#include "process/Usage.h"
#include "run/Frameworks.h"
#include "run/SkipList.h"
#include "support/Paths.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using covpath::Clock;
using covpath::format::FrameworkId;
using covpath::format::TestOutcome;
using covpath::format::TrialNote;

namespace covpath::mutate {
namespace {

constexpr auto watchInterval = std::chrono::milliseconds(50);
constexpr uint64_t unlimited = uint64_t{1} << 60;

/// Steps catch a hang within milliseconds, and however busy the machine is. The
/// clock is for a mutant that waits, or that loops in code without probes.
format::Cost limitFor(const std::optional<format::Cost> &usual) {
  if (!usual)
    return {unlimited, unlimited, unlimited, unlimited, unlimited};
  return {10 * usual->steps + 1'000'000, 4 * usual->forks + 64,
          10 * usual->microseconds + 2'000'000,
          4 * usual->memoryBytes + (uint64_t{1} << 30),
          4 * usual->writtenBytes + (uint64_t{1} << 27)};
}

/// Without what differs between two runs through no fault of the test: the name
/// of the temporary folder, and the times that GoogleTest prints.
uint64_t hashOutput(const run::Result &result, StringRef folder) {
  uint64_t hash = result.termination->code;
  bool hasTimes = result.run.job.framework == FrameworkId::GoogleTest;
  for (StringRef part : split(result.output, folder))
    for (StringRef piece : split(part, hasTimes ? " ms" : folder))
      hash = format::mix(
          hash, xxHash64(hasTimes ? piece.rtrim("0123456789") : piece));
  return hash;
}

} // namespace

RunningTrial::RunningTrial(Trial trial, const Targets &targets,
                           run::Launcher &launcher,
                           const process::ScratchFolder &scratch, size_t slot,
                           SharedPage page)
    : trial(std::move(trial)), targets(targets), launcher(launcher),
      scratch(scratch), slot(slot), page(std::move(page)),
      limit(limitFor(this->trial.usual)),
      nextWatch(Clock::now() + watchInterval) {}

Expected<std::unique_ptr<RunningTrial>>
RunningTrial::start(Trial trial, const Targets &targets,
                    run::Launcher &launcher,
                    const process::ScratchFolder &scratch, size_t slot) {
  SharedPage page = COVPATH_TRY(SharedPage::create());
  std::unique_ptr<RunningTrial> running(new RunningTrial(
      std::move(trial), targets, launcher, scratch, slot, std::move(page)));
  COVPATH_TRY(running->prepare());
  running->startNext();
  return running;
}

RunningTrial::~RunningTrial() { for_each(groups, process::killGroup); }

Error RunningTrial::prepare() {
  if (trial.switches.size() >= page->switches.size())
    return failure("a function has too many copies to switch a mutant on in "
                   "all of them. Leave it out with --exclude");
  llvm::copy(trial.switches, page->switches.begin());
  page->stepsLeft = static_cast<int64_t>(limit.steps);
  page->forksLeft = static_cast<int64_t>(limit.forks);
  page->isSurvey = trial.usual ? 0 : 1;

  const Group &group = targets.groups[targets[trial.targets.front()].group];
  append_range(jobs, make_pointee_range(group.before));
  mainIndex = jobs.size();
  jobs.push_back(COVPATH_TRY(mainJob()));
  append_range(jobs, make_pointee_range(group.after));
  for (format::Job &job : jobs) {
    job.launch.environment.push_back(abi::trialVariable + ("=" + page.path()));
    uint64_t &timeout = job.expectation.timeoutMicroseconds;
    timeout =
        std::min(limit.microseconds,
                 timeout == 0 ? unlimited : timeout * trial.targets.size());
  }
  observation.passes = true;
  return Error::success();
}

Expected<format::Job> RunningTrial::mainJob() const {
  const Target &first = targets[trial.targets.front()];
  format::Job job = first.run->job;
  format::Texts wanted, others;
  for (TargetId id : trial.targets)
    if (job.framework == FrameworkId::None)
      append_range(wanted, targets[id].cases);
    else
      wanted.push_back(targets[id].run->job.caseName);

  std::string setting = abi::skipVariable;
  if (job.framework == FrameworkId::None && !wanted.empty()) {
    std::string list = scratch.path(fmt::format("{}.skip", slot));
    // Truncating a file makes some file systems write it out at once.
    std::remove(list.c_str());
    if (std::error_code error = writeFile(
            list, run::skipListText(wanted, {}, /*keepsOnlyNamed=*/true)))
      return failure("cannot write {}: {}", list, error.message());
    setting += "=" + list;
  } else if (wanted.size() > 1) {
    const run::Framework &framework = run::frameworkOf(job.framework);
    std::set<StringRef> isWanted(wanted.begin(), wanted.end());
    copy_if(targets.groups[first.group].caseNames, std::back_inserter(others),
            [&](StringRef name) { return !isWanted.contains(name); });
    job.framework = FrameworkId::None;
    job.launch = run::unsharded(job.launch);
    job.launch.arguments = framework.wholeArguments(
        framework.selecting(job.launch.arguments, wanted, others),
        launcher.reportFile(slot));
  }
  job.launch.environment.push_back(setting);
  return job;
}

void RunningTrial::startNext() {
  for (; !child && next < jobs.size(); ++next) {
    Expected<process::Child> started = launcher.start(
        slot, {1, "", jobs[next]}, trial.mayFork && next == mainIndex);
    if (started) {
      groups.push_back(started->group());
      child.emplace(std::move(*started));
    } else {
      observation.passes = false;
      observation.cause = toString(started.takeError());
    }
  }
}

Clock::time_point RunningTrial::deadline() const {
  return child ? std::min(nextWatch, child->deadline()) : Clock::now();
}

bool RunningTrial::poll() {
  while (child) {
    if (Clock::now() >= nextWatch)
      watchUsage();
    std::optional<process::Termination> termination = child->poll();
    if (!termination)
      return false;
    child.reset();
    conclude(*termination);
    startNext();
  }
  finish();
  return true;
}

void RunningTrial::watchUsage() {
  nextWatch = Clock::now() + watchInterval;
  process::Usage usage = process::usageOf(groups);
  format::Cost &cost = observation.cost;
  cost.memoryBytes = std::max(cost.memoryBytes, usage.memoryBytes);
  cost.writtenBytes = std::max(cost.writtenBytes, usage.writtenBytes);
  if (usage.memoryBytes > limit.memoryBytes)
    excess = "it took too much memory";
  else if (usage.writtenBytes > limit.writtenBytes)
    excess = "it wrote too much";
  else if (page->stepsLeft >= 0)
    return;
  for_each(groups, process::killGroup);
  child->expire();
}

/// A fixture's cleanup runs in any case, and its failure is not the test's.
void RunningTrial::conclude(const process::Termination &termination) {
  size_t index = next - 1;
  observation.cost.microseconds += termination.microseconds;
  if (index <= mainIndex && page->stepsLeft < 0)
    excess = page->forksLeft < 0 ? "it forked too often" : "it ran too long";
  run::Result result{{1, "", jobs[index]}};
  std::string report;
  if (index <= mainIndex && excess.empty())
    report = launcher.conclude(slot, termination, result);
  else
    launcher.discard(slot);
  if (index == mainIndex) {
    observation.cost.steps = limit.steps - page->stepsLeft;
    observation.cost.forks = limit.forks - page->forksLeft;
    if (termination.kind == process::Termination::Exited && excess.empty())
      observation.output = hashOutput(result, scratch.path(""));
  }
  if (index <= mainIndex && observation.passes &&
      result.run.outcome > TestOutcome::Skipped) {
    observation.passes = false;
    observation.cause = excess.empty() ? result.cause : excess;
  }
  if (index == mainIndex)
    readCases(result, report);
  // What is left may clean up after a mutant that was stopped.
  if (!excess.empty() && next < jobs.size()) {
    excess.clear();
    page->switches[0] = 0;
    page->stepsLeft = static_cast<int64_t>(limit.steps);
    page->forksLeft = static_cast<int64_t>(limit.forks);
  }
}

/// A runner's exit code need not show that a case has failed, or did not run.
void RunningTrial::readCases(const run::Result &result, StringRef report) {
  DenseSet<uint64_t> began, failed;
  auto hashOf = [](const std::string &name) {
    return format::nameHash(name.c_str());
  };
  FrameworkId framework = targets[trial.targets.front()].run->job.framework;
  bool isBatch = framework != FrameworkId::None && trial.targets.size() > 1;
  if (isBatch) {
    for (const run::ReportedCase &entry :
         expectedToOptional(run::frameworkOf(framework).readReport(report))
             .value_or(run::Report())
             .cases) {
      began.insert(hashOf(entry.name));
      if (entry.hasFailed && !observation.passes)
        failed.insert(hashOf(entry.name));
    }
  } else {
    for (const TrialNote &note : page.notes())
      if (note.kind == TrialNote::CaseBegan ||
          note.kind == TrialNote::CaseFailed)
        (note.kind == TrialNote::CaseBegan ? began : failed)
            .insert(note.subject);
    for (const format::CaseResult &printed : result.run.cases)
      if (printed.outcome > TestOutcome::Skipped &&
          began.contains(hashOf(printed.name)))
        failed.insert(hashOf(printed.name));
  }

  size_t wanted = 0;
  bool ranAll = true;
  for (TargetId id : trial.targets) {
    const Target &target = targets[id];
    ArrayRef<std::string> names =
        isBatch ? ArrayRef(target.run->job.caseName) : ArrayRef(target.cases);
    wanted += names.size();
    for (const std::string &name : names)
      ranAll &= began.contains(hashOf(name));
    if (any_of(names, [&](const std::string &name) {
          return failed.contains(hashOf(name));
        }))
      observation.blamed.push_back(id);
  }
  observation.ranOtherCases = wanted != 0 && began.size() > wanted;
  if (observation.passes && (!ranAll || !failed.empty())) {
    observation.passes = false;
    observation.cause = ranAll ? "a case failed" : "a case did not run";
  }
}

void RunningTrial::finish() {
  observation.notes = page.notes();
  observation.lostNotes = page->noteCount > page->notes.size();
}

} // namespace covpath::mutate
