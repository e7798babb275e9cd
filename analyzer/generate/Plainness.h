// How easy an input is to read, and how fair to another implementation.

#ifndef COVPATH_GENERATE_PLAINNESS_H
#define COVPATH_GENERATE_PLAINNESS_H

#include "signature/DataValue.h"

namespace covpath::generate {

enum class Look : uint8_t {
  Plain,
  Odd,    ///< It has a huge number, or a character that does not print.
  Unusual ///< A null pointer, a negative length, no number or no enumerator.
};

struct Plainness {
  uint64_t cost = 0; ///< It grows with each part, and with each digit.
  Look look = Look::Plain;
};

Plainness plainnessOf(const signature::DataType &arguments,
                      const signature::DataValue &input);

} // namespace covpath::generate

#endif
