// What the stages of a mutation analysis share: the mutants, the tests, and
// what is known of each pair.

#pragma once

#include "graph/Project.h"
#include "mutate/Ledger.h"
#include "mutate/Trial.h"

namespace covpath::mutate {

struct Study {
  const store::Data &data;
  const graph::Project &project;
  mutants::Mutants mutants;
  Targets targets;
  Ledger ledger;

  /// Null if the target has no survey that still holds, or needs none.
  IdVector<TargetId, format::Survey *> surveys;
  /// The tests in which each mutant would give another value than the original.
  /// No other test can kill it.
  IdVector<MutantId, IdList<TargetId>> infecting;
  /// The hashes of the functions that each test runs, sorted.
  IdVector<TargetId, std::vector<uint64_t>> functionsRun;
  llvm::DenseSet<uint64_t> testFunctions; ///< The hashes of test code.
  /// Tests that have failed in a way that no mutant explains.
  std::set<TargetId> suspects;
  /// Whether a test works in a copy from a fork server, if that has been tried.
  std::map<TargetId, bool> forking;
  /// What a stage is doing, for whoever shows progress.
  std::string activity;

  /// Fills in what follows from the surveys, and each mutant's `reachedBy`.
  void index();

  bool isTrusted(TargetId id) const {
    return surveys[id] && surveys[id]->trust <= format::Trust::NotItsOutput;
  }
  /// Whether one of the cases that it stands in for fails by itself.
  bool isNeeded(TargetId id) const;

  enum Entry : uint8_t { Untried, Kills, Spares };
  Entry entryOf(MutantId mutant, TargetId target) const;

  /// With limits that suit the targets.
  Trial trialOf(std::vector<TargetId> ids,
                std::optional<MutantId> mutant) const;
  /// Whether the targets behaved as in their surveys.
  bool isAsSurveyed(const Trial &trial, const Observation &observation) const;
  /// Fails if a trial ran other code than `covpath run` recorded.
  Error checkCode(const Trial &trial, const Observation &observation) const;
  /// The hashes of the functions that a trial ran, sorted.
  std::vector<uint64_t> functionsIn(const Observation &observation) const;
};

} // namespace covpath::mutate
