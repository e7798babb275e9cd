// Looks for inputs that meet a function's goals, by solving and by mutating.

#ifndef COVPATH_GENERATE_SEARCH_H
#define COVPATH_GENERATE_SEARCH_H

#include "generate/Prober.h"

#include <chrono>

namespace covpath::generate {

/// Work is counted, so that results repeat. The clock only stops a slow
/// machine.
struct Allowance {
  uint64_t work; ///< In about microseconds.
  std::chrono::steady_clock::time_point deadline;

  bool isLate() const { return std::chrono::steady_clock::now() >= deadline; }
};

enum class Ending : uint8_t {
  Settled,
  BudgetSpent,
  Late,
  Crashed,
  Last = Crashed
};

struct Harvest {
  std::vector<signature::DataValue>
      inputs; ///< Together they meet what was met.
  /// The plainest for each place and kind of failure.
  std::vector<Probe> failures;
  Ending ending = Ending::Settled;
};

Harvest search(Prober &prober, uint64_t randomSeed, Allowance allowance);

bool failAlike(const harness::Outcome &a, const harness::Outcome &b);

} // namespace covpath::generate

#endif
