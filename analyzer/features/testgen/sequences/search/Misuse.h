// Tells the faults that a sequence has likely brought on itself from those of
// the library. No header states its contracts, so this is a guess.

#pragma once

#include "testgen/sequences/data/Sequence.h"

namespace covpath::testgen::sequences {

/// Why the sequence is likely to blame for the fault `what`; or empty.
std::string misuseIn(const Interface &interface, const Sequence &sequence,
                     StringRef what);

/// The fault of an operation that leaks only when an allocation fails.
std::string leakText(const Operation &operation);

} // namespace covpath::testgen::sequences
