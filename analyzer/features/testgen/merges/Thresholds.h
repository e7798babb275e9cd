// Finds by bisection the numbers at which a sequence starts to go another way.
// A side that moves a threshold a little differs only there, and a random
// search hits that only if the code spells it out.

#pragma once

#include "testgen/sequences/data/Sequence.h"

namespace covpath::testgen::merges {

/// The same for two sequences that go the same way.
using Behaviour = function_ref<uint64_t(const sequences::Sequence &)>;

/// The sequence with one integer changed, on each side of each threshold.
std::vector<sequences::Sequence>
atThresholds(const sequences::Interface &interface,
             const sequences::Sequence &calls, Behaviour behaviourOf);

} // namespace covpath::testgen::merges
