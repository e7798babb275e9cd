// Runs jobs while the user watches: what `run` and `prune --verify` share.

#pragma once

#include "Command.h"
#include "Progress.h"
#include "run/DependencyWatcher.h"
#include "run/Recorder.h"
#include "run/RunReport.h"
#include "run/Scheduler.h"

namespace covpath::tool {

class Running : public run::Observer {
public:
  /// Failures are shown on `out`.
  Running(run::Recorder &recorder, raw_ostream &out)
      : recorder(recorder), out(out) {}

  Error run(ArrayRef<format::Job> jobs, size_t parallel);

  run::Tally tally;
  /// Beside those that it finds by itself, for the files that the tests read.
  std::set<std::string> watchedFolders;
  /// Shows all that the tests print, as if covpath were not there.
  bool passesOutputOn = false;
  /// As a shell would give it for the first test that did not exit with 0.
  int exitCode = 0;

private:
  bool keepsErrorsApart() const override { return passesOutputOn; }
  void onStart(const format::Run &run) override;
  Error onResult(const run::Result &result) override;
  void onWait() override;

  run::Recorder &recorder;
  raw_ostream &out;
  std::optional<run::DependencyWatcher> watcher;
  Progress progress;
  size_t total = 0;
};

} // namespace covpath::tool
