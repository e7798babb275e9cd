// Runs trials in parallel, as far as their locks allow.

#pragma once

#include "mutate/Trial.h"

namespace covpath::mutate {

class TrialPool;

class TrialSource {
public:
  virtual ~TrialSource() = default;
  /// A trial whose targets are all free; or none, until another has ended.
  virtual std::optional<Trial> propose(const TrialPool &pool) = 0;
  /// An error ends all trials.
  virtual Error learn(const Trial &trial, const Observation &observation) = 0;
};

class TrialPool {
public:
  TrialPool(const Targets &targets, process::ScratchFolder scratch,
            size_t parallel, bool comparesOutput);

  bool isFree(TargetId id) const;

  /// Until the source has no more. Fails as `process::Interrupted`, once it has
  /// killed what was still running.
  Error run(TrialSource &source);
  Error run(std::vector<Trial> trials,
            function_ref<Error(const Trial &, const Observation &)> learn);

  /// Called often while trials run.
  std::function<Error()> onTick;

private:
  Error fillSlots(TrialSource &source);
  void lock(const Trial &trial, bool isLocked);

  const Targets &targets;
  process::ScratchFolder scratch;
  run::Launcher launcher;
  std::vector<std::unique_ptr<RunningTrial>> slots;
  std::vector<uint8_t> locks;
  size_t runningCount = 0;
  bool isRunningAlone = false;
};

} // namespace covpath::mutate
