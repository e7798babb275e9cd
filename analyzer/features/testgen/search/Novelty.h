// Tells whether a run did anything that no earlier one did.

#pragma once

#include "testgen/execute/Runner.h"

namespace covpath::testgen {

class Novelty {
public:
  /// Whether, in the runner's latest call, a block ran a new number of times, a
  /// comparison came out in a new way, or its operands came closer.
  bool note(const Runner &runner);

private:
  struct Compared {
    uint8_t relations = 0;
    uint64_t gap = UINT64_MAX;
  };

  /// A bit for each order of magnitude that the counter has had.
  std::array<uint16_t, format::harness::counterCount> counts{};
  std::array<uint8_t, format::harness::counterCount> highest{};
  llvm::DenseMap<uint32_t, Compared> comparisons;
};

} // namespace covpath::testgen
