// Runs jobs while the user watches: what `run` and `prune --verify` share.

#pragma once

#include "Command.h"
#include "Progress.h"
#include "run/Recorder.h"
#include "run/Scheduler.h"

namespace covpath::tool {

/// "timed out".
std::string outcomeText(format::TestOutcome outcome);

class Tally {
public:
  void add(format::TestOutcome outcome) { ++counts[outcome]; }
  size_t total() const;
  size_t failed() const;
  /// "8 tests: 7 passed, 1 timed out".
  std::string text(llvm::StringRef noun) const;

private:
  std::map<format::TestOutcome, size_t> counts;
};

class Running : public run::Observer {
public:
  /// Failures are shown on `out`.
  Running(run::Recorder &recorder, llvm::raw_ostream &out)
      : recorder(recorder), out(out) {}

  llvm::Error run(llvm::ArrayRef<format::Job> jobs, size_t parallel);

  Tally tally;
  /// Shows all that the tests print, as if covpath were not there.
  bool passesOutputOn = false;
  /// As a shell would give it for the first test that did not exit with 0.
  int exitCode = 0;

private:
  bool keepsErrorsApart() const override { return passesOutputOn; }
  void onStart(const format::Run &run) override { recorder.expect(run.id); }
  llvm::Error onResult(const run::Result &result) override;
  void onWait() override;
  void showFailure(const run::Result &result);

  run::Recorder &recorder;
  llvm::raw_ostream &out;
  Progress progress;
  size_t total = 0;
};

} // namespace covpath::tool
