// Runs jobs in parallel, as far as their ties allow.

#include "run/Scheduler.h"

#include "format/Abi.h"
#include "process/ScratchFolder.h"
#include "run/Corpus.h"
#include "run/Frameworks.h"
#include "run/Tethers.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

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
      : jobs(jobs), folder(folder), observer(observer),
        scratch(std::move(scratch)) {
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

  std::string scratchFile(size_t index, StringRef kind) const {
    return scratch.path(fmt::format("{}.{}", index, kind));
  }

  format::Launch launchOf(const format::Run &run, size_t index) const {
    const Job &job = run.job;
    format::Launch launch = job.launch;
    if (job.framework != format::FrameworkId::None) {
      launch = unsharded(launch);
      launch.arguments = frameworkOf(job.framework)
                             .caseArguments(job, scratchFile(index, "xml"));
    }
    auto set = [&](StringRef name, const std::string &value) {
      launch.environment.push_back(name.str() +
                                   (value.empty() ? "" : "=" + value));
    };
    set("COVPATH_DIR", folder);
    set("COVPATH_TEST", job.name);
    set(abi::runVariable, std::to_string(run.id));
    set(abi::testFunctionsVariable, join(job.testFunctions, "\n"));
    set(abi::testCallersVariable, join(job.testCallers, "\n"));
    return launch;
  }

  Expected<process::Child> launch(const format::Run &run, size_t index) {
    for (const std::string &setup : run.job.ties.setups)
      if (failed.contains(setup))
        return failure("its fixture {} failed", setup);
    for (const std::string &file : run.job.expectation.requiredFiles)
      if (!sys::fs::exists(file))
        return failure("it requires {}, which does not exist", file);
    format::Launch launch = launchOf(run, index);
    COVPATH_TRY(corpora.redirect(launch, run.job.name));
    tethers.tie(index, launch);
    return process::Child::start(
        launch,
        {scratchFile(index, "out"),
         observer.keepsErrorsApart() ? scratchFile(index, "err") : ""},
        run.job.expectation.timeoutMicroseconds / 1e6);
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
    using process::Clock;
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
    auto take = [&](StringRef kind) {
      std::string text = contentsOf(scratchFile(index, kind));
      std::remove(scratchFile(index, kind).c_str());
      return text;
    };
    Result result = std::move(running.extract(index).mapped().first);
    if (observer.keepsErrorsApart())
      result.errors = take("err");
    tethers.untie(index);
    judge(result, termination, take("out"), take("xml"));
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
  const std::string &folder;
  Observer &observer;
  process::ScratchFolder scratch;
  CorpusCopies corpora{scratch, folder};
  Tethers tethers{scratch};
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

format::Launch unsharded(format::Launch launch) {
  append_range(launch.environment,
               std::array{"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX",
                          "GTEST_SHARD_STATUS_FILE", "TEST_TOTAL_SHARDS",
                          "TEST_SHARD_INDEX"});
  return launch;
}

} // namespace covpath::run
