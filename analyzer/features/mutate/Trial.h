// One trial: a run of some targets in one process, with at most one mutant on.

#pragma once

#include "format/Kills.h"
#include "mutate/SharedPage.h"
#include "mutate/Targets.h"
#include "run/Launcher.h"

namespace covpath::mutate {

struct Trial {
  std::vector<TargetId> targets; ///< All of one group.
  std::optional<MutantId> mutant;
  std::string switches; ///< The mutant's.
  /// What the targets take with no mutant. The trial is stopped if it takes far
  /// more. A survey has none, and notes all sites.
  std::optional<format::Cost> usual;
  bool mayFork = false; ///< Whether a fork server may start the targets' job.
};

struct Observation {
  /// Whether no test failed, and each ran. If not, `cause` says why.
  bool passes = false;
  std::string cause;
  /// A hash of the standard output and the exit status, if it exited by itself.
  std::optional<uint64_t> output;
  std::vector<TargetId> blamed; ///< The targets that are known to have failed.
  bool ranOtherCases = false;
  Clock::time_point started = Clock::now();
  format::Cost cost;
  ArrayRef<format::TrialNote> notes; ///< They last as long as the trial.
  bool lostNotes = false;
};

/// Runs a trial's jobs in turn, and stops them if they get out of hand.
class RunningTrial {
public:
  static Expected<std::unique_ptr<RunningTrial>>
  start(Trial trial, const Targets &targets, run::Launcher &launcher,
        const process::ScratchFolder &scratch, size_t slot);
  RunningTrial(const RunningTrial &) = delete;
  ~RunningTrial();

  /// Does not wait. Call it again by `deadline()` at the latest. Returns
  /// whether the trial is over, and `observation` is complete.
  bool poll();
  Clock::time_point deadline() const;

  const Trial trial;
  Observation observation;

private:
  RunningTrial(Trial trial, const Targets &targets, run::Launcher &launcher,
               const process::ScratchFolder &scratch, size_t slot,
               SharedPage page);

  Error prepare();
  Expected<format::Job> mainJob() const;
  void startNext();
  void watchUsage();
  void conclude(const process::Termination &termination);
  void readCases(const run::Result &result, StringRef report);
  void finish();

  const Targets &targets;
  run::Launcher &launcher;
  const process::ScratchFolder &scratch;
  size_t slot;
  SharedPage page;
  format::Cost limit;
  std::vector<format::Job> jobs;
  size_t mainIndex = 0, next = 0;
  std::optional<process::Child> child;
  std::vector<pid_t> groups;
  Clock::time_point nextWatch;
  std::string excess; ///< The limit that it has passed, as a cause.
};

} // namespace covpath::mutate
