// Runs tests again with no mutant.

#include "mutate/Controls.h"

#include "support/Text.h"

using namespace llvm;
using covpath::format::Trust;

namespace covpath::mutate {
namespace {

/// A test gets as many controls as fit into the time, within these bounds.
constexpr uint64_t controlMicroseconds = 2'000'000;
constexpr uint64_t leastControls = 2, mostControls = 10;
/// A suspect gets this many times as many.
constexpr unsigned suspectFactor = 4;
constexpr size_t maxControlBatch = 256;

unsigned controlsFor(const format::Survey &survey) {
  return std::clamp(controlMicroseconds / (survey.cost.microseconds + 1),
                    leastControls, mostControls);
}

} // namespace

void Controls::distrust(TargetId id, const Observation &observation) {
  format::Survey &survey = *study.surveys[id];
  hasDistrusted = true;
  if (survey.passes && observation.passes) {
    survey.trust = Trust::NotItsOutput;
    survey.cause =
        "its output varies with no mutant, so only its failure counts";
    // Its results so far may rest on its output.
    survey.fingerprint = format::mix(survey.fingerprint, 1);
  } else {
    survey.trust = Trust::Flaky;
    survey.cause = !survey.passes
                       ? "it fails, and its output varies with no mutant"
                       : fmt::format("it is flaky: it has also failed with no "
                                     "mutant ({})",
                                     observation.cause);
  }
}

/// Where several tests fail together, each becomes a suspect.
Error Controls::repeat(TrialPool &pool, std::map<TargetId, unsigned> runs,
                       bool mayShare) {
  for (;;) {
    std::erase_if(runs, [&](const auto &entry) {
      return entry.second == 0 || !study.isTrusted(entry.first);
    });
    if (runs.empty())
      return Error::success();
    study.activity =
        "looking for flaky tests among " + std::to_string(runs.size());
    std::vector<std::vector<TargetId>> batches;
    std::map<size_t, size_t> openBatches; // By group.
    for (auto &[id, left] : runs) {
      --left;
      const Target &target = study.targets[id];
      if (!mayShare || !study.targets.canShare(id)) {
        batches.push_back({id});
        continue;
      }
      auto [open, isNew] = openBatches.try_emplace(target.group);
      if (isNew || batches[open->second].size() == maxControlBatch) {
        open->second = batches.size();
        batches.emplace_back();
      }
      batches[open->second].push_back(id);
    }
    std::vector<Trial> trials;
    trials.reserve(batches.size());
    for (std::vector<TargetId> &batch : batches)
      trials.push_back(study.trialOf(std::move(batch), std::nullopt));
    COVPATH_TRY(pool.run(
        std::move(trials), [&](const Trial &trial, const Observation &seen) {
          if (Error error = study.checkCode(trial, seen))
            return error;
          if (study.isAsSurveyed(trial, seen))
            return Error(Error::success());
          if (trial.targets.size() == 1)
            distrust(trial.targets.front(), seen);
          for (TargetId id : seen.blamed.empty() ? trial.targets : seen.blamed)
            study.suspects.insert(id);
          return Error(Error::success());
        }));
  }
}

Error Controls::screen(TrialPool &pool) {
  std::map<TargetId, unsigned> runs;
  for (TargetId id : study.targets.ids())
    runs[id] = 1;
  return repeat(pool, std::move(runs), /*mayShare=*/true);
}

Expected<bool> Controls::settleDoubts(TrialPool &pool) {
  hasDistrusted = false;
  std::map<TargetId, unsigned> doubted, suspected;
  for (TargetId id : study.targets.ids())
    if (study.isTrusted(id) && study.surveys[id]->isInDoubt)
      doubted[id] =
          controlled.insert(id).second ? controlsFor(*study.surveys[id]) : 1;
  COVPATH_TRY(repeat(pool, doubted, /*mayShare=*/true));
  for (TargetId id : std::exchange(study.suspects, {}))
    suspected[id] = controlsFor(*study.surveys[id]) *
                    (cleared.insert(id).second ? suspectFactor : 1);
  COVPATH_TRY(repeat(pool, suspected, /*mayShare=*/false));
  study.suspects.clear();
  for (TargetId id : make_first_range(doubted))
    study.surveys[id]->isInDoubt = false;
  return hasDistrusted;
}

} // namespace covpath::mutate
