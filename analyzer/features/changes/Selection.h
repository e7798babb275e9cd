// Chooses the tests that must run again: those that a change reaches, those
// that depend on them, and the new and the failed ones.

#pragma once

#include "changes/Impact.h"

#include <list>

namespace covpath::changes {

struct Selection {
  suite::Tests tests;                ///< The recorded ones, and then the new.
  IdVector<TestId, Reasons> reasons; ///< A test without any is not affected.
  std::set<uint64_t> runs;           ///< Those that hold an affected test.
  std::list<format::Run> newRuns;    ///< What the new tests point to.

  /// The indexes of those among the jobs that must run.
  std::vector<size_t> choose(ArrayRef<format::Job> jobs) const;
  /// False for the runner of some cases, unless it alone is affected.
  bool isShown(TestId test) const;
};

/// `jobs` are the suite's, as it is now.
Selection selectTests(const Impact &impact, ArrayRef<format::Job> jobs);

} // namespace covpath::changes
