// Which tests cannot be kept without which others.

#pragma once

#include "suite/Tests.h"

namespace covpath::prune {

/// To keep the first test, one must keep the second.
using Need = std::pair<TestId, TestId>;

std::vector<Need> findNeeds(const suite::Tests &tests);

/// The pairs of `cases`, all of one framework, in which a filter that skips the
/// second also skips the first.
std::vector<Need> findLookalikes(const suite::Tests &tests,
                                 ArrayRef<TestId> cases);

} // namespace covpath::prune
