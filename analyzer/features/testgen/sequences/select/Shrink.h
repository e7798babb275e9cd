// Makes a sequence simpler, for as long as it still does what it is for.

#pragma once

#include "testgen/sequences/data/Sequence.h"

namespace covpath::testgen::sequences {

/// `holds` is asked at most `tries` times.
Sequence shrink(const Interface &interface, Sequence sequence, size_t tries,
                function_ref<bool(const Sequence &)> holds);

} // namespace covpath::testgen::sequences
