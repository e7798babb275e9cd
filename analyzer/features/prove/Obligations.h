// The conditions under which a function runs each of some paths.

#pragma once

#include "format/Proofs.h"
#include "prove/Flow.h"

namespace covpath::prove {

struct Fact {
  Term term;
  format::Cause cause;
};

/// One place in the flow where a path may start.
struct Occasion {
  const Point *start;
  SmallVector<Term, 2> steps;   ///< The condition of each of its edges.
  const Lemma *known = nullptr; ///< By its end.
};

struct Obligation {
  ArrayRef<uint32_t> path;
  /// The path runs only if all facts of one of these hold.
  std::vector<Occasion> occasions;
  /// The edges that, on some other occasion, plainly cannot be taken.
  SmallVector<uint32_t, 2> falseSteps;
  bool isUnsupported = false;
};

/// Runs the exploration, and fills in the obligations, which must be sorted by
/// path. Returns false if the function is too big.
bool findOccasions(Exploration &exploration, bool knowsArguments,
                   MutableArrayRef<Obligation> obligations);

/// The last to run comes first. None is plainly true.
std::vector<Fact> factsOf(const Occasion &occasion, ArrayRef<Level> chain);

} // namespace covpath::prove
