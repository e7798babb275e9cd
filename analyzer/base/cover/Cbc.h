// The one place that calls COIN-OR CBC.

#pragma once

#include "cover/Cover.h"

#include <optional>

namespace covpath::cover {

/// A further condition: these weights of the kept items add up to no more.
struct Budget {
  std::vector<uint64_t> weights;
  uint64_t most = 0;
};

/// It ignores `pinned` and `isPreferred`. `isKept` is empty if it found no
/// solution in time, and `cost` is not set.
Solution solveWithCbc(const Problem &problem,
                      const std::optional<Budget> &budget, double seconds);

} // namespace covpath::cover
