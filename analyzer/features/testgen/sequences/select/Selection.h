// Chooses, from what a search has found, a few tests that meet all its goals.

#pragma once

#include "testgen/sequences/select/Oracle.h"

namespace covpath::testgen::sequences {

class Selection {
public:
  Selection(const Library &library, Goals &goals, size_t mutantCount,
            size_t parallel);

  /// Adds tests for the goals that these meet and no earlier test does. It
  /// shrinks less, the nearer the deadline is.
  Error add(ArrayRef<const Specimen *> candidates, const Observers &observers,
            Clock::time_point deadline);

  /// Without those that the others make redundant.
  std::vector<Test> fewestTests() const;

  /// Once for each cause, the likely bugs first.
  Expected<std::vector<Fault>> confirmFaults(const Corpus &corpus,
                                             Clock::time_point deadline) const;

  /// Those that can be switched on, and that no test kills.
  llvm::BitVector livingMutants() const;

private:
  template <typename Reply>
  Expected<std::vector<Reply>>
  inParallel(size_t count, function_ref<Reply(Oracle &, size_t)> task) const;
  Error addPolished(std::vector<Test> &candidates, const Observers &observers,
                    Clock::time_point deadline);

  const Library &library;
  Goals &goals;
  const size_t mutantCount, parallel;
  std::vector<Test> tests;
  std::vector<Fault> faults; ///< Those that only UBSan has found.
};

/// Drops tests until none of them depends on what another leaves in globals.
void dropOrderDependent(Runner &runner, std::vector<Test> &tests);

} // namespace covpath::testgen::sequences
