// Runs trials in parallel, as far as their locks allow.

#include "mutate/TrialPool.h"

#include "llvm/ADT/ScopeExit.h"

#include <list>
#include <sys/resource.h>

using namespace llvm;
using covpath::Clock;

namespace covpath::mutate {
namespace {

class TrialList : public TrialSource {
public:
  using Learn = function_ref<Error(const Trial &, const Observation &)>;

  TrialList(std::vector<Trial> trials, Learn onEnd)
      : waiting(std::make_move_iterator(trials.begin()),
                std::make_move_iterator(trials.end())),
        onEnd(onEnd) {}

  std::optional<Trial> propose(const TrialPool &pool) override {
    auto next = find_if(waiting, [&](const Trial &trial) {
      return all_of(trial.targets,
                    [&](TargetId id) { return pool.isFree(id); });
    });
    if (next == waiting.end())
      return std::nullopt;
    Trial trial = std::move(*next);
    waiting.erase(next);
    return trial;
  }

  Error learn(const Trial &trial, const Observation &observation) override {
    return onEnd(trial, observation);
  }

private:
  std::list<Trial> waiting;
  Learn onEnd;
};

} // namespace

/// With fixed addresses, even a mutant that reads stray memory mostly repeats.
TrialPool::TrialPool(const Targets &targets, process::ScratchFolder scratch,
                     size_t parallel, bool comparesOutput)
    : targets(targets), scratch(std::move(scratch)),
      launcher(this->scratch, this->scratch.path("data"),
               {.keepsErrorsApart = comparesOutput, .fixesAddresses = true}),
      slots(std::min(parallel, targets.size() + 1)), locks(targets.lockCount) {
  // Many mutants crash, and the tests inherit this.
  rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
}

bool TrialPool::isFree(TargetId id) const {
  const Target &target = targets[id];
  return runningCount == 0 ||
         (!isRunningAlone && !target.runsAlone &&
          none_of(target.locks, [&](uint32_t one) { return locks[one] != 0; }));
}

void TrialPool::lock(const Trial &trial, bool isLocked) {
  runningCount += isLocked ? 1 : -1;
  isRunningAlone = isLocked && targets[trial.targets.front()].runsAlone;
  for (TargetId id : trial.targets)
    for (uint32_t one : targets[id].locks)
      locks[one] = isLocked ? 1 : 0;
}

Error TrialPool::fillSlots(TrialSource &source) {
  for (auto [index, slot] : enumerate(slots)) {
    if (slot)
      continue;
    std::optional<Trial> trial = source.propose(*this);
    if (!trial)
      break;
    slot = COVPATH_TRY(RunningTrial::start(std::move(*trial), targets, launcher,
                                           scratch, index));
    lock(slot->trial, true);
  }
  return Error::success();
}

Error TrialPool::run(TrialSource &source) {
  process::DeferredStop stop;
  auto release = [&](std::unique_ptr<RunningTrial> &slot) {
    if (slot)
      lock(slot->trial, false);
    slot.reset();
  };
  auto releaseAll = make_scope_exit([&] { for_each(slots, release); });
  for (;;) {
    COVPATH_TRY(stop.check());
    COVPATH_TRY(fillSlots(source));
    if (runningCount == 0)
      return Error::success();
    Clock::time_point deadline = Clock::time_point::max();
    bool hasEnded = false;
    for (std::unique_ptr<RunningTrial> &slot : slots) {
      if (slot && slot->poll()) {
        COVPATH_TRY(source.learn(slot->trial, slot->observation));
        release(slot);
        hasEnded = true;
      } else if (slot) {
        deadline = std::min(deadline, slot->deadline());
      }
    }
    COVPATH_TRY(onTick());
    if (!hasEnded)
      process::Supervisor::get().wait(deadline);
  }
}

Error TrialPool::run(
    std::vector<Trial> trials,
    function_ref<Error(const Trial &, const Observation &)> learn) {
  TrialList list(std::move(trials), learn);
  return run(list);
}

} // namespace covpath::mutate
