// Runs jobs in parallel, as far as their ties allow.

#include "run/Scheduler.h"

#include "llvm/ADT/StringSet.h"

#include <list>
#include <map>
#include <random>

using namespace llvm;
using covpath::format::Job;
using covpath::format::TestOutcome;

namespace covpath::run {
namespace {

uint64_t newRunId() {
  static std::random_device device;
  return std::uniform_int_distribution<uint64_t>(1, UINT64_MAX)(device);
}

class Scheduler {
public:
  Scheduler(ArrayRef<Job> jobs, const std::string &folder, Observer &observer,
            process::ScratchFolder scratch)
      : jobs(jobs), observer(observer), scratch(std::move(scratch)),
        launcher(this->scratch, folder, {observer.keepsErrorsApart()}) {
    for (size_t index = 0; index < jobs.size(); ++index) {
      waiting.push_back(index);
      ++unfinished[jobs[index].unit];
    }
  }

  Error run(size_t parallel) {
    while (!waiting.empty() || !running.empty()) {
      auto next = running.size() >= parallel
                      ? waiting.end()
                      : find_if(waiting, [&](size_t index) {
                          return mayStart(jobs[index]);
                        });
      if (next == waiting.end() && running.empty())
        return failure("the test {} can never start: it and the tests that it "
                       "depends on wait for each other",
                       jobs[waiting.front()].unit);
      COVPATH_TRY(next == waiting.end() ? collect() : start(next));
    }
    return stop.check();
  }

private:
  bool mayStart(const Job &job) const {
    for (size_t index : make_first_range(running))
      if (job.ties.runsAlone || jobs[index].ties.runsAlone ||
          any_of(job.ties.locks, [&](const std::string &lock) {
            return is_contained(jobs[index].ties.locks, lock);
          }))
        return false;
    return all_of(job.ties.after,
                  [&](StringRef unit) { return unfinished.lookup(unit) == 0; });
  }

  Expected<process::Child> launch(const format::Run &run, size_t index) {
    for (const std::string &setup : run.job.ties.setups)
      if (failed.contains(setup))
        return failure("its fixture {} failed", setup);
    return launcher.start(index, run);
  }

  Error start(std::list<size_t>::iterator next) {
    size_t index = *next;
    waiting.erase(next);
    Result result{{newRunId(), "", jobs[index]}};
    observer.onStart(result.run);
    Expected<process::Child> child = launch(result.run, index);
    if (!child) {
      result.cause = toString(child.takeError());
      return finish(result);
    }
    running.try_emplace(index, std::move(result), std::move(*child));
    return Error::success();
  }

  /// Waits until a job has ended, but for no longer than a second.
  Error collect() {
    for (Clock::time_point end = Clock::now() + std::chrono::seconds(1);
         Clock::now() < end;) {
      COVPATH_TRY(stop.check());
      Clock::time_point next = end;
      for (auto &[index, job] : running) {
        if (std::optional<process::Termination> termination = job.second.poll())
          return conclude(index, *termination);
        next = std::min(next, job.second.deadline());
      }
      process::Supervisor::get().wait(next);
    }
    observer.onWait();
    return Error::success();
  }

  Error conclude(size_t index, const process::Termination &termination) {
    Result result = std::move(running.extract(index).mapped().first);
    launcher.conclude(index, termination, result);
    return finish(result);
  }

  Error finish(const Result &result) {
    --unfinished[result.run.job.unit];
    if (result.run.outcome > TestOutcome::Skipped)
      failed.insert(result.run.job.unit);
    return observer.onResult(result);
  }

  /// The results so far are worth saving.
  process::DeferredStop stop;
  ArrayRef<Job> jobs;
  Observer &observer;
  process::ScratchFolder scratch;
  Launcher launcher;
  std::list<size_t> waiting;
  std::map<size_t, std::pair<Result, process::Child>> running;
  StringMap<size_t> unfinished; ///< The number of jobs, by unit.
  StringSet<> failed;
};

} // namespace

Error runJobs(ArrayRef<Job> jobs, const std::string &folder, size_t parallel,
              Observer &observer) {
  process::ScratchFolder scratch =
      COVPATH_TRY(process::ScratchFolder::create());
  return Scheduler(jobs, folder, observer, std::move(scratch)).run(parallel);
}

} // namespace covpath::run
