// The chains of calls that lead to a function, as far as they are worth
// following.

#pragma once

#include "prove/summaries/Knowledge.h"

namespace covpath::prove {

struct Chain {
  /// A function, then a caller of it, then a caller of that, and so on.
  SmallVector<SymbolId, 4> functions;
  /// About how many instructions it takes to run the last into the first.
  uint64_t size;

  static Chain of(SymbolId function, const Knowledge &knowledge) {
    return {{function}, knowledge.linkage[function].stored->size};
  }
  SymbolId outermost() const { return functions.back(); }

  /// One for each caller of the outermost function, the shortest first. Empty
  /// if not all callers are known, or if they are too many or too big.
  std::vector<Chain> extensions(const Knowledge &knowledge) const;
};

/// No chain has more functions than this.
inline constexpr size_t maxChainLength = 6;

} // namespace covpath::prove
