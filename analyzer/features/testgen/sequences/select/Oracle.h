// Turns a sequence into a test that can be trusted, or a fault into a finding.

#pragma once

#include "testgen/sequences/search/Search.h"
#include "testgen/sequences/select/Goals.h"

namespace covpath::testgen::sequences {

/// Its harness must have the checked program.
class Oracle {
public:
  Oracle(Harness harness, Goals &goals)
      : harness(std::move(harness)), goals(goals) {}

  /// The goals that a sequence meets, and which of `mutants` it kills. Nothing
  /// if it does not run cleanly. It gives up at a mutant that survives, if it
  /// `needsAll`.
  std::optional<Test> evaluate(const Sequence &sequence,
                               const llvm::BitVector &mutants,
                               bool needsAll = false);

  /// A test, and any fault that was met on the way to it.
  struct Verdict {
    Test test; ///< It has no calls, if there is none.
    Fault fault;

    static void fields(auto &self, auto &io) { io(self.test, self.fault); }
  };
  struct Polishing {
    const Observers &observers;
    const llvm::BitVector &mutants; ///< Those whose kills are of interest.
    size_t tries;                   ///< For shrinking.
  };
  /// Shrinks the sequence to what meets the goals `own`, adds observers, and
  /// keeps the checks that hold in new processes of both programs.
  Verdict polish(Sequence sequence, const GoalList &own, const Polishing &how);

  /// Shrunk, with its calls as they are written. Nothing if it does not happen
  /// again in a new process.
  std::optional<Fault> confirm(Fault fault, size_t tries);

  Harness harness;

private:
  void addKills(Test &test, const llvm::BitVector &mutants, bool needsAll);
  Sequence withGlobalsReset(Sequence sequence);
  Verdict confirmTest(const Sequence &sequence);

  Goals &goals;
};

} // namespace covpath::testgen::sequences
