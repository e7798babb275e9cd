// Tells whether a run did anything that no earlier one did.

#ifndef COVPATH_GENERATE_NOVELTY_H
#define COVPATH_GENERATE_NOVELTY_H

#include "harness/Runner.h"

namespace covpath::generate {

class Novelty {
public:
  enum Level : uint8_t {
    None,
    Nearer, ///< A block ran a new number of times, or two operands came closer.
    New     ///< A block ran, or a comparison came out, for the first time.
  };

  /// Of the runner's latest call.
  Level note(const harness::Runner &runner);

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

} // namespace covpath::generate

#endif
