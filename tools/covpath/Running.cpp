// Runs jobs while the user watches.

#include "Running.h"

#include "run/Tap.h"
#include "store/Dependencies.h"
#include "support/Text.h"

using namespace llvm;
using covpath::format::TestOutcome;

namespace covpath::tool {

/// Only the first failures show the end of their output.
constexpr size_t maxOutputs = 10;

Error Running::run(ArrayRef<format::Job> jobs, size_t parallel) {
  total = jobs.size();
  watcher.emplace(jobs, watchedFolders, recorder.path());
  Error error = run::runJobs(jobs, recorder.path(), parallel, *this);
  progress.clear();
  return joinErrors(
      std::move(error),
      store::writeDependencies(recorder.path(), std::move(*watcher).result()));
}

void Running::onStart(const format::Run &run) {
  recorder.expect(run.id);
  watcher->start(run.id);
}

Error Running::onResult(const run::Result &result) {
  watcher->finish(result.run);
  tally.add(result.run.outcome);
  bool hasFailed = result.run.outcome > TestOutcome::Skipped;
  if (const std::optional<process::Termination> &termination =
          result.termination;
      exitCode == 0)
    exitCode = !termination ? 127
               : termination->kind != process::Termination::Exited
                   ? 128 + termination->code
                   : termination->code;
  // A harness that has covpath run one program may need its TAP.
  if (passesOutputOn ||
      (total == 1 && result.run.job.unit.empty() &&
       !run::answerOf(result.run.job) && run::readTap(result.output))) {
    progress.clear();
    (outs() << result.output).flush();
    errs() << result.errors;
    if (hasFailed)
      note(failureText(result));
  } else if (hasFailed) {
    progress.clear();
    out << printable(failureText(result)) << '\n';
    if (tally.failed <= maxOutputs || run::answerOf(result.run.job))
      writeOutputTail(out, result);
    out.flush();
  }
  onWait();
  return recorder.add(result.run);
}

void Running::onWait() {
  watcher->poll();
  progress.show(fmt::format(
      "{} of {} have run{}", tally.total, counted(total, "test"),
      tally.failed ? fmt::format(", {} failed", tally.failed) : ""));
}

} // namespace covpath::tool
