// What a test suite is asked to cover.

#pragma once

#include "support/Support.h"

namespace covpath {

/// The defaults of `Criterion::limit`. The second is for paths of three edges
/// or more, whose number can grow exponentially.
inline constexpr size_t maxShortPaths = 1'000'000, maxLongPaths = 20'000;

struct Criterion {
  enum Kind : uint8_t { Length, PrimePath, DefUse };
  std::string name;
  Kind kind = Length;
  unsigned edges = 0; ///< In each path, for `Length`.
  /// A function with more requirements is too complex, and is skipped.
  size_t limit = maxShortPaths;
  /// A function that would be skipped gets its edge pairs instead.
  bool fallsBack = false;

  /// Whether a requirement can span several steps of a trace.
  bool needsOrder() const { return kind != Length || edges > 2; }
};

Expected<Criterion> parseCriterion(StringRef name);

} // namespace covpath
