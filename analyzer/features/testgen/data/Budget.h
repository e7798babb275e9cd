// How much a stage of a search may do.

#pragma once

#include "support/Clock.h"

#include <cstdint>

namespace covpath::testgen {

/// Work is counted, so that results repeat. The clock only stops a slow
/// machine.
struct Budget {
  uint64_t work; ///< In about microseconds.
  Clock::time_point deadline;

  bool isLate() const { return Clock::now() >= deadline; }
};

inline uint64_t workOf(double seconds) {
  return static_cast<uint64_t>(1e6 * seconds);
}

} // namespace covpath::testgen
