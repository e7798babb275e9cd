// Looks for the tests that kill some mutants.
//
// Most mutants die at the first or second test, if that is one which has killed
// their neighbours. After those, tests run in batches that share a process. A
// batch that fails is split, since only a test that fails by itself, and does
// so twice, counts as a killer.

#include "mutate/Hunts.h"

#include "support/DebugLog.h"
#include "support/Text.h"

#include <list>

using namespace llvm;
using covpath::format::TrialNote;

namespace covpath::mutate {
namespace {

/// How many tests each of a hunt's first trials has. The last holds from there
/// on.
constexpr std::array<size_t, 4> batchSizes{1, 1, 24, 256};
/// Later trials take the cheapest tests, without weighing their chances.
constexpr unsigned weighedTrials = 6;
/// With this many hunts under way, some test is nearly always free.
constexpr size_t maxHunts = 64;

struct Hunt : Query {
  /// Batches that must be tried as they are, the last first.
  std::vector<std::vector<TargetId>> parcels;
  std::set<TargetId> failedOnce;
  unsigned trials = 0;
  bool isRunning = false;

  bool isOver() const {
    return wanted == 0 || (candidates.empty() && parcels.empty());
  }
};

/// How often each test has killed a mutant: anywhere, in one function, and on
/// one line.
class Experience {
public:
  void add(const mutants::Mutant &mutant, TargetId target, bool kills) {
    for (uint64_t scope : scopesOf(mutant)) {
      auto &[hits, tries] = tallies[{scope, static_cast<uint32_t>(target)}];
      hits += kills ? 1 : 0;
      ++tries;
    }
  }

  /// Each scope starts from the estimate of the wider one.
  double chanceOf(const mutants::Mutant &mutant, TargetId target) const {
    double chance = 0.5;
    for (uint64_t scope : scopesOf(mutant)) {
      auto [hits, tries] =
          tallies.lookup({scope, static_cast<uint32_t>(target)});
      chance = (hits + chance) / (tries + 1);
    }
    return chance;
  }

private:
  static std::array<uint64_t, 3> scopesOf(const mutants::Mutant &mutant) {
    uint64_t function = (static_cast<uint64_t>(mutant.function) + 1) << 32;
    return {0, function, function | mutant.location.line};
  }

  DenseMap<std::pair<uint64_t, uint32_t>, std::pair<uint32_t, uint32_t>>
      tallies;
};

class Hunter : public TrialSource {
public:
  Hunter(Study &study, std::vector<Query> queries)
      : study(study), queries(std::move(queries)) {
    // Taking the functions in turn spreads the hunts over the tests, and lets
    // each learn from its neighbours before it.
    std::map<FunctionId, size_t> counts;
    IdVector<MutantId, size_t> ranks(study.mutants.size());
    for (const Query &query : this->queries)
      ranks[query.mutant] = counts[study.mutants[query.mutant].function]++;
    std::ranges::stable_sort(this->queries, {}, [&](const Query &query) {
      return ranks[query.mutant];
    });
  }

  std::optional<Trial> propose(const TrialPool &pool) override {
    for (auto hunt = hunts.begin();; ++hunt) {
      if (hunt == hunts.end()) {
        if (started == queries.size() || hunts.size() == maxHunts)
          return std::nullopt;
        hunt = hunts.insert(hunt, Hunt{std::move(queries[started++])});
        std::ranges::stable_sort(hunt->candidates, {},
                                 [&](TargetId id) { return timeOf(id); });
      }
      std::vector<TargetId> batch;
      if (!hunt->isRunning)
        batch = takeBatch(*hunt, pool);
      if (!batch.empty()) {
        hunt->isRunning = true;
        return study.trialOf(std::move(batch), hunt->mutant);
      }
    }
  }

  Error learn(const Trial &trial, const Observation &seen) override {
    auto hunt = std::ranges::find(hunts, *trial.mutant, &Hunt::mutant);
    hunt->isRunning = false;
    bool isAsSurveyed = study.isAsSurveyed(trial, seen);
    log.line("{:016x} {} us, {} steps, {} from {}: {}",
             study.mutants[hunt->mutant].id, seen.cost.microseconds,
             seen.cost.steps, counted(trial.targets.size(), "test"),
             study.targets[trial.targets.front()].name,
             isAsSurveyed ? "as ever" : seen.cause);
    if (!wasSwitchedOn(trial, seen))
      return failure("the test {} no longer runs the code that was recorded. "
                     "Record the suite again with `covpath run`",
                     study.targets[trial.targets.front()].name);
    if (isAsSurveyed)
      spare(*hunt, trial, seen);
    else if (trial.targets.size() > 1)
      split(*hunt, trial.targets, seen.blamed);
    else
      blame(*hunt, trial, seen);
    if (hunt->isOver())
      hunts.erase(hunt);
    study.activity = fmt::format("trying mutants: {} of {}",
                                 started - hunts.size(), queries.size());
    return Error::success();
  }

private:
  uint64_t timeOf(TargetId id) const {
    return study.surveys[id]->cost.microseconds;
  }

  std::vector<TargetId> takeBatch(Hunt &hunt, const TrialPool &pool) const {
    auto isFree = [&](TargetId id) { return pool.isFree(id); };
    if (!hunt.parcels.empty())
      return all_of(hunt.parcels.back(), isFree) ? takeParcel(hunt)
                                                 : std::vector<TargetId>();
    std::optional<TargetId> first;
    double best = 0;
    for (TargetId id : make_filter_range(hunt.candidates, isFree)) {
      double worth = experience.chanceOf(study.mutants[hunt.mutant], id) /
                     static_cast<double>(timeOf(id) + 1000);
      if (worth > std::exchange(best, std::max(best, worth)))
        first = id;
      if (hunt.trials >= weighedTrials)
        break;
    }
    if (!first)
      return {};
    size_t size =
        batchSizes[std::min<size_t>(hunt.trials++, batchSizes.size() - 1)];
    std::vector<TargetId> batch{*first};
    std::erase_if(hunt.candidates, [&](TargetId id) {
      bool joins = id != *first && batch.size() < size &&
                   study.targets[id].group == study.targets[*first].group &&
                   study.targets.canShare(id) &&
                   study.targets.canShare(*first) && isFree(id);
      if (joins)
        batch.push_back(id);
      return joins || id == *first;
    });
    return batch;
  }

  static std::vector<TargetId> takeParcel(Hunt &hunt) {
    std::vector<TargetId> parcel = std::move(hunt.parcels.back());
    hunt.parcels.pop_back();
    return parcel;
  }

  /// False if the test loaded only code that the data does not know, as after a
  /// library was built again.
  bool wasSwitchedOn(const Trial &trial, const Observation &seen) const {
    bool isKnown = true, hasMutant = false;
    for (const TrialNote &note : seen.notes) {
      if (note.kind != TrialNote::Loaded)
        continue;
      isKnown &= study.data.mapsByHash.contains(note.subject);
      hasMutant |=
          any_of(study.mutants[*trial.mutant].switches,
                 [&](const mutants::Switch &one) {
                   return study.data.maps[one.copy.map].id == note.subject;
                 });
    }
    return isKnown || hasMutant;
  }

  Fate &fateOf(const Trial &trial, const Observation &seen) {
    const mutants::Mutant &mutant = study.mutants[*trial.mutant];
    Fate &fate = study.ledger.fates[mutant.id];
    // A test's fingerprint already covers what it runs with no mutant. In a
    // batch, the mutant may lead one test into what only another ran before,
    // but hardly into the other's own code.
    for (uint64_t function : study.functionsIn(seen)) {
      auto runsIt = [&](TargetId id) {
        return binary_search(study.functionsRun[id], function);
      };
      if (!fate.functions.contains(function) &&
          !(study.testFunctions.contains(function)
                ? any_of(trial.targets, runsIt)
                : all_of(trial.targets, runsIt)))
        fate.functions.insert(function);
    }
    return fate;
  }

  void spare(Hunt &hunt, const Trial &trial, const Observation &seen) {
    Fate &fate = fateOf(trial, seen);
    for (TargetId id : trial.targets) {
      fate.spared.insert(study.surveys[id]->fingerprint);
      fate.killers.erase(study.surveys[id]->fingerprint);
      experience.add(study.mutants[hunt.mutant], id, /*kills=*/false);
      if (hunt.failedOnce.contains(id))
        study.suspects.insert(id);
    }
  }

  static void split(Hunt &hunt, std::vector<TargetId> batch,
                    ArrayRef<TargetId> blamed) {
    std::erase_if(batch, [&](TargetId id) { return is_contained(blamed, id); });
    size_t middle = blamed.empty() ? batch.size() / 2 : 0;
    for (ArrayRef half : {ArrayRef(batch).drop_front(middle),
                          ArrayRef(batch).take_front(middle)})
      if (!half.empty())
        hunt.parcels.push_back(half);
    for (TargetId id : reverse(blamed)) {
      hunt.failedOnce.insert(id);
      hunt.parcels.push_back({id});
    }
  }

  /// Until the mutant gives another value, a run is that of the original.
  void blame(Hunt &hunt, const Trial &trial, const Observation &seen) {
    TargetId id = trial.targets.front();
    bool isInfected = any_of(seen.notes, [](const TrialNote &note) {
      return note.kind == TrialNote::Visited &&
             (note.bits & ~format::reachedBit) != 0;
    });
    if (hunt.failedOnce.insert(id).second) {
      hunt.parcels.push_back({id});
    } else if (!isInfected) {
      spare(hunt, trial, seen);
    } else {
      fateOf(trial, seen).killers.insert(study.surveys[id]->fingerprint);
      study.surveys[id]->isInDoubt = true;
      experience.add(study.mutants[hunt.mutant], id, /*kills=*/true);
      --hunt.wanted;
    }
    if (!isInfected)
      study.suspects.insert(id);
  }

  Study &study;
  std::vector<Query> queries;
  size_t started = 0;
  std::list<Hunt> hunts;
  Experience experience;
  DebugLog log{"trials", "log"};
};

} // namespace

Error hunt(Study &study, TrialPool &pool, std::vector<Query> queries) {
  Hunter hunter(study, std::move(queries));
  return pool.run(hunter);
}

} // namespace covpath::mutate
