// How much the prover may assume, and how much it may spend.

#pragma once

#include "format/Scope.h"
#include "process/Workers.h"

namespace covpath::prove {

struct Settings {
  /// In units of about a second of one core. None means no limit.
  std::optional<double> budget;
  size_t parallel = 1;
  /// What is undecided by then stays so. The results then depend on the clock.
  Clock::time_point deadline = Clock::time_point::max();
  /// The widest that a proof may have.
  format::Scope scope = format::Scope::Module;
  /// With more long paths than this, only their short parts are tried.
  size_t maxLongPathsTried = SIZE_MAX;
  /// Also try the covered requirements.
  bool audits = false;
  /// Takes how many paths have been decided, and how many there are. Both are 0
  /// while the maps are read.
  function_ref<void(size_t, size_t)> onProgress;

  void showProgress(size_t done, size_t total) const {
    if (onProgress)
      onProgress(done, total);
  }
  bool isLate() const {
    return Clock::now() >= deadline || process::DeferredStop::isPending();
  }
  /// These are against a fault that makes a worker hang or grow. Work is
  /// limited by counting.
  process::WorkerLimits workerLimits() const {
    return {.seconds = 900,
            .parallel = parallel,
            .stackBytes = 1U << 30,
            .dataBytes = uint64_t{3} << 30,
            .endsOnSignal = true,
            .deadline = deadline};
  }
};

} // namespace covpath::prove
