// Prunes so that the cases which share a process still pass once the dropped
// ones are skipped. A case may rely on what an earlier one has left behind.

#pragma once

#include "prune/Pruning.h"

namespace covpath::prune {

/// As `pruneUnits`, but it runs each such program with its skip list, and also
/// keeps the cases that a kept one turns out to need. It takes the time that
/// the solver spends from `seconds`.
Expected<Pruning> pruneAndTry(const Units &units, const suite::Tests &tests,
                              const Coverage &coverage, Settings settings,
                              double &seconds);

} // namespace covpath::prune
