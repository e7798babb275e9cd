// Checks a pruning by running the kept tests again.

#pragma once

#include "prune/Pruning.h"

namespace covpath::prune {

/// The jobs of the kept tests and of all that they need, in their first order.
/// Tests that were run by hand are left out, and it fails if that leaves none.
Expected<std::vector<format::Job>> jobsToVerify(const suite::Tests &tests,
                                                const Pruning &pruning);

struct Verification {
  struct Change {
    std::string test;
    size_t lost = 0, gained = 0; ///< Requirements.
  };
  size_t tests = 0;
  std::vector<Change> unstable;
  std::vector<std::string> failed; ///< They passed the first time.
  /// Covered by the suite, and not by the kept tests' second run.
  std::vector<RequirementId> lost;
  /// The mutants that the kept tests no longer kill: those that a dropped test
  /// does, and those that none does, as where the behaviour is undefined.
  std::vector<mutants::MutantId> lostKills, unstableKills;
  /// These ran some dropped cases too, since they cannot skip those.
  std::vector<std::string> wholePrograms;
  /// What goes wrong when a program runs as a whole with its skip list.
  Notes brokenBySkips;

  bool hasPassed() const {
    return failed.empty() && lost.empty() && lostKills.empty() &&
           brokenBySkips.empty();
  }
};

/// `tests` are those that were pruned. `first` and `second` measure both runs
/// against one project.
Verification verify(const suite::Tests &tests, const Pruning &pruning,
                    const Measured &first, const Measured &second);

} // namespace covpath::prune
