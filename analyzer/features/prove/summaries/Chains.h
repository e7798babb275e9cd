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

  /// How often the outermost function stands at the end in a row.
  size_t repeats() const;
  /// With a caller of the outermost function, whatever its size.
  Chain calledBy(Knowledge::Caller caller, const Knowledge &knowledge) const;

  /// One for each caller of the outermost function, the shortest first. Empty
  /// if not all callers are known, or if they are too many or too big. With
  /// `endsRecursion` it leaves out the function's calls of itself.
  std::vector<Chain> extensions(const Knowledge &knowledge,
                                bool endsRecursion = false) const;
};

/// No chain has more functions than this.
inline constexpr size_t maxChainLength = 8;
/// A function may be proved to have at most so many calls under way at once.
inline constexpr size_t maxRecursion = 3;

} // namespace covpath::prove
