// Picks the few tests that are written, and the failures that become findings.

#pragma once

#include "testgen/search/Search.h"

namespace covpath::testgen {

/// The fewest and simplest tests that meet all that `candidates` do: by set
/// cover, and by shrinking each. They are confirmed, have comments on their
/// goals other than requirements, and come in the order of the goals.
std::vector<TestCase> minimize(Evaluator &evaluator,
                               ArrayRef<TestCase> candidates, Budget budget);

/// Those that fail by themselves too, each shrunk. A slow input is no failure
/// unless it outlasts the time limit.
std::vector<TestCase> confirmFailures(Evaluator &evaluator,
                                      ArrayRef<Evaluation> failures);

} // namespace covpath::testgen
