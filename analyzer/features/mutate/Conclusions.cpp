// Turns what a study knows into each mutant's status.

#include "mutate/Conclusions.h"

#include "support/Text.h"

using namespace llvm;
using covpath::format::Trust;
using covpath::mutants::MutantStatus;

namespace covpath::mutate {
namespace {

/// What is known of one test, over all mutants.
struct Record {
  bool kills = false, reaches = false, hasUntried = false;
};

void addDistrusted(const Study &study, mutants::Analysis &analysis) {
  analysis.distrusted = study.targets.leftOut;
  std::set<TargetId> standingIn;
  for (TargetId id : study.targets.ids())
    if (study.isTrusted(id))
      standingIn.insert(study.targets[id].parts.begin(),
                        study.targets[id].parts.end());
  std::vector<std::string> dependent;
  for (TargetId id : study.targets.ids()) {
    const format::Survey *survey = study.surveys[id];
    const std::string &name = study.targets[id].name;
    if (survey && survey->trust == Trust::Fails && standingIn.contains(id))
      dependent.push_back(name);
    else if (survey && survey->trust != Trust::Full)
      analysis.distrusted.push_back({name, survey->cause});
  }
  if (!dependent.empty())
    analysis.caveats.push_back(fmt::format(
        "{} ({}) cannot pass without other cases of the same program, so such "
        "a program is also tried as a whole.",
        counted(dependent.size(), "case"), shortList(dependent)));
}

} // namespace

mutants::Analysis conclude(const Study &study, bool isNarrowed) {
  mutants::Analysis analysis{study.mutants};
  analysis.comparesOutput = study.ledger.comparesOutput;
  bool isSurveyed = true;
  for (TargetId id : study.targets.ids()) {
    analysis.targets.add(study.targets[id].name);
    analysis.trustedCount += study.isTrusted(id) ? 1 : 0;
    isSurveyed &= study.surveys[id] || !study.isNeeded(id);
  }
  IdVector<TargetId, Record> records(study.targets.size());
  for (MutantId id : analysis.mutants.ids()) {
    mutants::Mutant &mutant = analysis.mutants[id];
    bool isOpen = !isSurveyed;
    for (TargetId target : mutant.reachedBy)
      records[target].reaches = true;
    for (TargetId target : study.infecting[id]) {
      Study::Entry entry = study.entryOf(id, target);
      if (entry == Study::Kills && !study.surveys[target]->isInDoubt) {
        mutant.killedBy.add(target);
        records[target].kills = true;
      } else if (entry != Study::Spares) {
        isOpen = records[target].hasUntried = true;
      }
    }
    mutant.wasInfected = !study.infecting[id].empty();
    mutant.status = !mutant.killedBy.empty()   ? MutantStatus::Killed
                    : isOpen                   ? MutantStatus::Untested
                    : mutant.reachedBy.empty() ? MutantStatus::NotReached
                                               : MutantStatus::Survived;
  }
  addDistrusted(study, analysis);

  // A test with several runs is idle only if all of them are.
  std::map<StringRef, bool> isIdle;
  for (TargetId id : study.targets.ids()) {
    const Record &record = records[id];
    if (!study.isTrusted(id) || (isNarrowed && !record.reaches))
      continue;
    isSurveyed &= record.kills || !record.hasUntried;
    isIdle.try_emplace(study.targets[id].name, true).first->second &=
        !record.kills;
  }
  if (isSurveyed) {
    analysis.idleTests.emplace();
    for (auto [name, idles] : isIdle)
      if (idles)
        analysis.idleTests->push_back(name.str());
  }
  return analysis;
}

} // namespace covpath::mutate
