// Chooses the tests whose trials run in a copy from a fork server.

#include "mutate/Forks.h"

#include "process/Spawn.h"
#include "store/Binaries.h"
#include "support/DebugLog.h"
#include "support/Paths.h"

using namespace llvm;

namespace covpath::mutate {
namespace {

/// A copy saves a millisecond or two, which a longer test would not notice.
constexpr uint64_t longestMicroseconds = 100'000;
/// A server must be wanted for this many trials to pay for its start.
constexpr size_t leastDemand = 16;

/// A framework gets other arguments for each case, and a fixture may change
/// what the program finds at its start.
bool suitsServer(const Study &study, TargetId id) {
  const Target &target = study.targets[id];
  const Group &group = study.targets.groups[target.group];
  return target.run->job.framework == format::FrameworkId::None &&
         group.before.empty() &&
         study.surveys[id]->cost.microseconds < longestMicroseconds;
}

/// A script, or a program that loads instrumented code later, would have done a
/// part of the test before it could serve.
bool servesAtItsStart(const format::Launch &launch) {
  std::optional<std::string> program = valueOrLog(process::findProgram(launch));
  return program && store::isInstrumentedElf(contentsOf(*program));
}

/// Tests that one server can run.
struct Demand {
  size_t trials = 0;
  std::vector<TargetId> targets;
};

/// The greatest first.
std::vector<Demand> demandsOf(const Study &study, ArrayRef<Query> queries) {
  IdVector<TargetId, size_t> trials(study.targets.size());
  for (const Query &query : queries)
    for (TargetId id : query.candidates)
      ++trials[id];
  std::map<std::string, Demand> byServer;
  for (TargetId id : study.targets.ids()) {
    if (trials[id] == 0 || study.forking.contains(id) ||
        !suitsServer(study, id))
      continue;
    Demand &demand =
        byServer[run::ForkServers::keyOf(study.targets[id].run->job.launch)];
    demand.trials += trials[id];
    demand.targets.push_back(id);
  }
  auto values = make_second_range(byServer);
  std::vector<Demand> demands(values.begin(), values.end());
  std::ranges::stable_sort(demands, std::greater(), &Demand::trials);
  return demands;
}

} // namespace

Error chooseForkingTests(Study &study, TrialPool &pool,
                         ArrayRef<Query> queries) {
  std::vector<Trial> trials;
  std::vector<Demand> demands = demandsOf(study, queries);
  for (const Demand &demand :
       ArrayRef(demands).take_front(run::ForkServers::maxServers)) {
    if (demand.trials < leastDemand ||
        !servesAtItsStart(
            study.targets[demand.targets.front()].run->job.launch))
      continue;
    // One runs twice, since a copy may use up what a constructor has prepared.
    for (TargetId id : concat<const TargetId>(
             demand.targets, ArrayRef(demand.targets).take_front()))
      trials.emplace_back(study.trialOf({id}, std::nullopt)).mayFork = true;
  }
  return pool.run(
      std::move(trials), [&](const Trial &trial, const Observation &seen) {
        TargetId id = trial.targets.front();
        bool &works = study.forking.try_emplace(id, true).first->second;
        works &= study.isAsSurveyed(trial, seen) &&
                 seen.cost.steps == study.surveys[id]->cost.steps;
        return study.checkCode(trial, seen);
      });
}

} // namespace covpath::mutate
