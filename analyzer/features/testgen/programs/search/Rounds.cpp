// Runs the search for a program's inputs in rounds.

#include "testgen/programs/search/Rounds.h"

#include "process/Workers.h"
#include "testgen/programs/search/Widening.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

constexpr int formRounds = 8, maxIdleRounds = 3, orderRound = 1,
              wideningRounds[] = {2, 4, 6};
constexpr uint64_t firstRoundWork = 500'000, maxRoundWork = 8'000'000;

struct Round {
  Corpus::Growth growth;
  std::vector<Fault> faults;
  bool isComplete = false;

  static void fields(auto &self, auto &io) {
    io(self.growth, self.faults, self.isComplete);
  }
};

size_t featureCount(const Corpus &corpus) {
  return corpus.count(Feature::Path) + corpus.count(Feature::Class) +
         corpus.count(Feature::Kill);
}

} // namespace

Error Rounds::runOne(Budget budget) {
  Exploration &state = explorer.state;
  uint64_t seed = format::mix(firstSeed, ++count);
  auto grow = [&](size_t index) -> Expected<Round> {
    Exploration own = state;
    Harness harness = COVPATH_TRY(
        Harness::start(explorer.harness.builds, explorer.harness.rules));
    bool isComplete = COVPATH_TRY(
        Explorer(harness, own, format::mix(seed, index)).explore(budget));
    auto faults = make_second_range(own.corpus.faults);
    return Round{own.corpus.growthSince(state.corpus),
                 {faults.begin(), faults.end()},
                 isComplete};
  };
  for (Round &round :
       COVPATH_TRY(process::runAtOnce<Round>("the search", workers, grow))) {
    wasLate |= !round.isComplete;
    state.corpus.merge(std::move(round.growth));
    for (const Fault &fault : round.faults)
      state.corpus.addFault(fault);
  }
  return Error::success();
}

Error Rounds::untilStalled(uint64_t patience, Budget budget) {
  const Corpus &corpus = explorer.state.corpus;
  for (uint64_t work = 0, workAtGain = 0; !isInterrupted() &&
                                          work < budget.work &&
                                          work - workAtGain < patience;) {
    if (budget.isLate()) {
      wasLate = true;
      break;
    }
    size_t before = corpus.count(Feature::Path);
    uint64_t more = std::min(std::clamp(work / 3, firstRoundWork, maxRoundWork),
                             budget.work - work);
    COVPATH_TRY(runOne({more, budget.deadline}));
    work += more;
    workAtGain = corpus.count(Feature::Path) == before ? workAtGain : work;
  }
  return Error::success();
}

Error Rounds::widen(int round, Clock::time_point deadline) {
  if (round == orderRound && !std::exchange(hasSettledOrders, true)) {
    Widener widener(explorer);
    COVPATH_TRY(widener.settleOrders(deadline));
    widener.settleSigns(deadline);
  } else if (is_contained(wideningRounds, round) && !hasSettledLimits) {
    hasSettledLimits = !COVPATH_TRY(Widener(explorer).tryLimits(deadline));
  } else {
    return Error::success();
  }
  if (Clock::now() >= deadline) {
    wasLate = hasUntriedLimits = true;
    hasSettledLimits = false;
  }
  return Error::success();
}

Error Rounds::withinForm(Budget budget) {
  const Corpus &corpus = explorer.state.corpus;
  for (int round = 0, idle = 0; round < formRounds && !isInterrupted();
       ++round) {
    size_t before = featureCount(corpus);
    COVPATH_TRY(runOne(
        {budget.work / formRounds,
         after(2 * secondsUntil(budget.deadline) / (formRounds - round + 1))}));
    idle = featureCount(corpus) == before ? idle + 1 : 0;
    if (hasSettledLimits && idle >= maxIdleRounds)
      break;
    COVPATH_TRY(widen(round, budget.deadline));
  }
  return Error::success();
}

} // namespace covpath::testgen::programs
