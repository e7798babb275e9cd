// Prunes a suite so that it still kills every mutant that it killed.

#pragma once

#include "mutants/KillMatrix.h"
#include "prune/Pruning.h"

namespace covpath::prune {

/// As `pruneUnits`, and also fills in the kills. It runs tests on mutants.
Expected<Pruning> pruneKeepingKills(const Units &units,
                                    const suite::Tests &tests,
                                    const Coverage &coverage, Settings settings,
                                    mutants::KillMatrix &matrix);

/// The pruning's kills that its kept tests no longer make in another run.
Expected<std::vector<mutants::MutantId>>
findLostKills(const Pruning &pruning, mutants::KillMatrix &matrix);

} // namespace covpath::prune
