// Which tests kill which mutants. Each entry costs a run of a test, so entries
// are worked out only when someone asks for them.

#pragma once

#include "mutants/Mutants.h"

namespace covpath::mutants {

class KillMatrix {
public:
  using TestSet = IdVector<TestId, uint8_t>;

  struct Row {
    std::vector<TestId> killers;
    std::vector<TestId> untried; ///< Those that may yet turn out to kill it.
    std::vector<TestId> spared;  ///< Those that it could have affected.
  };

  virtual ~KillMatrix() = default;

  virtual const Mutants &mutants() const = 0;
  virtual Row rowOf(MutantId mutant) const = 0;
  /// Pairs in which the first test kills only if the second runs too.
  virtual std::vector<std::pair<TestId, TestId>> companions() const = 0;

  /// Runs tests of `among` until each mutant has `wanted` killers there, or no
  /// more are left to try. It may find a test flaky, and take back its kills.
  virtual Error findKillers(ArrayRef<MutantId> mutants, const TestSet &among,
                            size_t wanted) = 0;
  /// Runs the known killers of `among` again, until one kills each mutant. One
  /// that does not is a killer no more.
  virtual Error recheck(ArrayRef<MutantId> mutants, const TestSet &among) = 0;
};

} // namespace covpath::mutants
