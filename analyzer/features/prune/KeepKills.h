// Prunes a suite so that it still kills every mutant that it killed.

#pragma once

#include "mutants/KillMatrix.h"
#include "prune/Verification.h"

namespace covpath::prune {

/// As `pruneUnits`, and also fills in the kills. It runs tests on mutants.
Expected<Pruning> pruneKeepingKills(const Units &units,
                                    const suite::Tests &tests,
                                    const Coverage &coverage, Settings settings,
                                    mutants::KillMatrix &matrix);

/// Has the kept tests make the pruning's kills again, and fills in those that
/// they do not.
Error verifyKills(const Pruning &pruning, mutants::KillMatrix &matrix,
                  Verification &verification);

} // namespace covpath::prune
