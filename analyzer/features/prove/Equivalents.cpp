// Proves which mutants no test could ever kill.

#include "prove/Equivalents.h"

#include "prove/MutantPaths.h"
#include "prove/Workers.h"

using namespace llvm;
using covpath::mutants::Mutant;
using covpath::mutants::MutantStatus;

namespace covpath::prove {
namespace {

struct CopyClaim {
  graph::CopyId copy;
  std::vector<uint32_t> path;
};

/// All must be proved. Copies that can reach the same code need only one.
std::vector<CopyClaim> claimsOf(const Mutant &mutant, Findings &findings) {
  const store::Data &data = findings.summaries.data;
  // Only then is an equivalence likely enough to pay for the work on loops.
  bool isThorough = mutant.status == MutantStatus::Killed ||
                    (!mutant.wasInfected && !mutant.reachedBy.empty());
  std::map<uint64_t, const mutants::Switch *> distinct;
  for (const mutants::Switch &one : mutant.switches) {
    const store::Map &map = data.maps[one.copy.map];
    const mutants::Switch *&chosen = distinct[findings.mutantKey(one.copy)];
    if (!chosen || map.id < data.maps[chosen->copy.map].id)
      chosen = &one;
  }
  std::vector<CopyClaim> claims;
  for (const mutants::Switch *one : make_second_range(distinct))
    claims.push_back(
        {one->copy, mutantPath(one->site, one->mutation, isThorough)});
  return claims;
}

StringRef reasonFor(Equivalence kind) {
  return std::array{
      "no input can reach it",
      "the conditions before it leave no case in which the two differ",
      "where the two differ, the function still goes on to do the same",
      "the value is never used"}[static_cast<size_t>(kind)];
}

class EquivalenceProver {
public:
  EquivalenceProver(const Summaries &summaries, ArrayRef<std::string> folders)
      : findings(summaries, folders) {}

  /// Empty if a claim is refuted, or else still open. `onOpen` gets the first.
  StringRef reasonOf(const Mutant &mutant,
                     function_ref<void(const CopyClaim &)> onOpen = {}) {
    Equivalence weakest = Equivalence::NeverRuns;
    for (const CopyClaim &claim : claimsOf(mutant, findings)) {
      const format::Finding *finding = findings.find(claim.copy, claim.path);
      if (!finding && onOpen)
        onOpen(claim);
      if (!finding || finding->verdict != format::Verdict::Infeasible)
        return "";
      weakest = std::max(weakest, equivalenceOf(*finding));
    }
    return reasonFor(weakest);
  }

  /// Most mutants are refuted in their first copy, so copies are tried in turn.
  void prove(ArrayRef<Mutant *> mutants, const Settings &settings) {
    for (size_t done = 0, total = 0;;) {
      std::map<std::pair<MapId, uint32_t>, std::set<std::vector<uint32_t>>>
          open;
      for (const Mutant *mutant : mutants)
        reasonOf(*mutant, [&](const CopyClaim &claim) {
          total += open[{claim.copy.map, claim.copy.index}]
                       .insert(claim.path)
                       .second;
        });
      if (open.empty() || settings.isLate())
        return;
      std::vector<ProofTask> tasks;
      tasks.reserve(open.size());
      for (const auto &[copy, paths] : open)
        tasks.push_back(
            {{copy.first, copy.second}, {paths.begin(), paths.end()}});
      answer(
          std::move(tasks), settings, UINT64_MAX, findings,
          [&](size_t count) { settings.showProgress(done += count, total); });
    }
  }

  Findings findings;
};

} // namespace

std::vector<Mutant> proveEquivalents(const store::Data &data,
                                     const graph::Project &project,
                                     ArrayRef<std::string> folders,
                                     const Settings &settings,
                                     mutants::Mutants &mutants, Notes &notes) {
  std::vector<Mutant *> candidates;
  for (Mutant &mutant : mutants)
    if (mutant.isInEveryCopy && mutant.status != MutantStatus::Untested &&
        (settings.audits || mutant.status != MutantStatus::Killed))
      candidates.push_back(&mutant);
  if (candidates.empty())
    return {};
  Summaries summaries(data, project, folders, settings);
  EquivalenceProver prover(summaries, folders);
  if (settings.budget != 0.0)
    prover.prove(candidates, settings);
  if (Error error = prover.findings.save())
    notes.push_back("warning: the proofs are not saved: " +
                    toString(std::move(error)));
  std::vector<Mutant> falseProofs;
  for (Mutant *mutant : candidates) {
    StringRef reason = prover.reasonOf(*mutant);
    if (reason.empty())
      continue;
    if (mutant->status == MutantStatus::Killed) {
      falseProofs.emplace_back(*mutant).reason = reason;
    } else {
      mutant->status = MutantStatus::Equivalent;
      mutant->reason = reason;
    }
  }
  return falseProofs;
}

} // namespace covpath::prove
