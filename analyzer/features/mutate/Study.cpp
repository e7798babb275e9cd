// What the stages of a mutation analysis share.

#include "mutate/Study.h"

using namespace llvm;
using covpath::format::TrialNote;

namespace covpath::mutate {
namespace {

void sortUniquely(std::vector<uint64_t> &hashes) {
  llvm::sort(hashes);
  hashes.erase(llvm::unique(hashes), hashes.end());
}

/// Null if the data lacks the map, or that has no mutants.
const format::Schema *schemaOf(const store::Data &data, uint64_t hash) {
  auto map = data.mapsByHash.find(hash);
  return map != data.mapsByHash.end() && data.maps[map->second].schema
             ? &*data.maps[map->second].schema
             : nullptr;
}

} // namespace

void Study::index() {
  // For each map and site, its mutants, each with the bit of its mutation.
  std::map<uint64_t, std::vector<SmallVector<std::pair<MutantId, uint8_t>, 0>>>
      bySite;
  for (MutantId id : mutants.ids()) {
    mutants[id].reachedBy = {};
    for (const mutants::Switch &one : mutants[id].switches) {
      auto &sites = bySite[data.maps[one.copy.map].id];
      size_t number = siteNumber(one, data);
      sites.resize(std::max(sites.size(), number + 1));
      sites[number].emplace_back(id, 1U << one.mutation);
    }
  }
  infecting.assign(mutants.size(), {});
  functionsRun.assign(targets.size(), {});
  for (TargetId target : targets.ids()) {
    if (!isTrusted(target))
      continue;
    for (const format::Visits &visits : surveys[target]->visits) {
      const format::Schema *schema = schemaOf(data, visits.map);
      const auto &sites = bySite[visits.map];
      size_t number = 0;
      for (auto [gap, bits] : zip(visits.gaps, visits.bits)) {
        number += gap;
        if (schema && number < schema->functions.size())
          functionsRun[target].push_back(schema->functions[number].hash);
        if (number >= sites.size())
          continue;
        for (auto [mutant, bit] : sites[number]) {
          mutants[mutant].reachedBy.add(target);
          if ((bits & bit) != 0)
            infecting[mutant].add(target);
        }
      }
    }
    sortUniquely(functionsRun[target]);
  }
  for (MapId map : data.maps.ids())
    if (const store::Map &stored = data.maps[map]; stored.schema)
      for (auto [function, entry] :
           zip(stored.module.functions, stored.schema->functions))
        if (is_contained(project.testFiles,
                         project.files.find(map, function.place.file)))
          testFunctions.insert(entry.hash);
}

bool Study::isNeeded(TargetId id) const {
  ArrayRef parts = targets[id].parts;
  return parts.empty() || any_of(parts, [&](TargetId part) {
           return surveys[part] && surveys[part]->trust == format::Trust::Fails;
         });
}

Study::Entry Study::entryOf(MutantId mutant, TargetId target) const {
  auto fate = ledger.fates.find(mutants[mutant].id);
  uint64_t test = surveys[target]->fingerprint;
  if (fate == ledger.fates.end())
    return Untried;
  if (fate->second.spared.contains(test))
    return Spares;
  return fate->second.killers.contains(test) ? Kills : Untried;
}

Trial Study::trialOf(std::vector<TargetId> ids,
                     std::optional<MutantId> mutant) const {
  format::Cost usual;
  bool mayFork = true;
  for (TargetId id : ids) {
    mayFork &= forking.contains(id) && forking.at(id);
    const format::Cost &cost = surveys[id]->cost;
    usual.steps += cost.steps;
    usual.forks += cost.forks;
    usual.microseconds += cost.microseconds;
    usual.memoryBytes = std::max(usual.memoryBytes, cost.memoryBytes);
    usual.writtenBytes += cost.writtenBytes;
  }
  return {std::move(ids), mutant,
          mutant ? switchText(mutants[*mutant], data) : "", usual, mayFork};
}

bool Study::isAsSurveyed(const Trial &trial,
                         const Observation &observation) const {
  const format::Survey &survey = *surveys[trial.targets.front()];
  if (survey.passes && !observation.passes)
    return false;
  return !ledger.comparesOutput || survey.trust != format::Trust::Full ||
         observation.output == survey.output;
}

Error Study::checkCode(const Trial &trial,
                       const Observation &observation) const {
  for (const TrialNote &note : observation.notes)
    if (note.kind == TrialNote::Loaded &&
        !data.mapsByHash.contains(note.subject) && !trial.mutant)
      return failure("the test {} runs other code than when it was recorded. "
                     "Record the suite again with `covpath run`",
                     targets[trial.targets.front()].name);
  return Error::success();
}

std::vector<uint64_t> Study::functionsIn(const Observation &observation) const {
  std::vector<uint64_t> hashes;
  for (const TrialNote &note : observation.notes)
    if (const format::Schema *schema = note.kind == TrialNote::Visited
                                           ? schemaOf(data, note.subject)
                                           : nullptr;
        schema && note.site < schema->functions.size())
      hashes.push_back(schema->functions[note.site].hash);
  sortUniquely(hashes);
  return hashes;
}

} // namespace covpath::mutate
