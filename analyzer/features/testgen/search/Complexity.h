// How hard an input is to read, and how unfair to another implementation.
// Shrinking makes this least.

#pragma once

#include "testgen/data/DataValue.h"

namespace covpath::testgen {

enum class Oddity : uint8_t {
  Plain,
  Odd,    ///< It has a huge number, or a character that does not print.
  Unusual ///< A null pointer, a negative length, no number or no enumerator.
};

struct Complexity {
  uint64_t cost = 0; ///< It grows with each part, and with each digit.
  Oddity oddity = Oddity::Plain;
};

Complexity complexityOf(const Slot &arguments, const DataValue &input);

} // namespace covpath::testgen
