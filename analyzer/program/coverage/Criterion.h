// What a test suite is asked to cover.

#pragma once

#include "support/Support.h"

namespace covpath {

/// The defaults of `Criterion::limit`. The second is for paths of three edges
/// or more, whose number can grow exponentially.
inline constexpr size_t maxShortPaths = 1'000'000, maxLongPaths = 20'000;

struct Criterion {
  enum Kind : uint8_t {
    Length,
    PrimePath,
    DefUse,
    Vectors, ///< Each way to evaluate a decision: multiple-condition coverage.
    Masking, ///< MC/DC, and so is the next.
    UniqueCause
  };
  std::string name;
  Kind kind = Length;
  unsigned edges = 0; ///< In each path, for `Length`.
  /// A function with more requirements, or with a decision of more vectors, is
  /// too complex, and is skipped.
  size_t limit = maxShortPaths;
  /// A function that would be skipped gets its edge pairs instead.
  bool fallsBack = false;

  /// Under `Vectors`, the figures are those of unique-cause MC/DC.
  bool countsPairs = false;
  bool listsTestsOfLines = false;

  bool isAboutDecisions() const { return kind >= Vectors; }
  bool isMcdc() const { return kind > Vectors; }
  /// Whether a requirement can be longer than an edge pair.
  bool hasLongPaths() const { return kind != Length || edges > 2; }
  /// Whether a requirement can span several steps of a trace.
  bool needsOrder() const { return hasLongPaths() && !isAboutDecisions(); }
};

Expected<Criterion> parseCriterion(StringRef name);

} // namespace covpath
