// Tells whether a run did anything that no earlier one did.

#include "testgen/search/Novelty.h"

#include <bit>

using namespace llvm;

namespace covpath::testgen {

bool Novelty::note(const Runner &runner) {
  constexpr uint8_t maxClimb = 48;
  bool isNew = false;
  size_t used = std::min<size_t>(runner.code().blockCount, counts.size());
  for (size_t index = 0; index < used; ++index) {
    uint8_t count = runner.shared().reply.counters[index];
    // A loop that matches text gains one turn at a time.
    isNew |= count > highest[index] && highest[index] < maxClimb;
    highest[index] = std::max(highest[index], count);
    unsigned bit = 1U << (count <= 4 ? count : std::bit_width(count) + 2);
    if (count == 0 || (counts[index] & bit) != 0)
      continue;
    isNew = true;
    counts[index] |= bit;
  }
  for (uint32_t id : runner.compared()) {
    const auto &seen = runner.shared().comparisons[id];
    Compared &best = comparisons[id];
    isNew |= (seen.relations & ~best.relations) != 0;
    best.relations |= seen.relations;
    for (auto [side, gap] : enumerate(seen.gaps)) {
      // A large gap must shrink by a good share, or the steps never end.
      if ((seen.relations >> side & 1) == 0 || gap >= best.gap - best.gap / 32)
        continue;
      best.gap = gap;
      isNew = true;
    }
  }
  return isNew;
}

} // namespace covpath::testgen
