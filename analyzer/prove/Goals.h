// The conditions under which a function runs each of some paths.

#ifndef COVPATH_PROVE_GOALS_H
#define COVPATH_PROVE_GOALS_H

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
  llvm::SmallVector<Term, 2> steps; ///< The condition of each of its edges.
};

struct Goal {
  llvm::ArrayRef<uint32_t> path;
  /// The path runs only if all facts of one of these hold.
  std::vector<Occasion> occasions;
  /// The edges that, on some other occasion, plainly cannot be taken.
  llvm::SmallVector<uint32_t, 2> falseSteps;
  bool isUnsupported = false;
};

/// Runs the function, and fills in the goals, which must be sorted by path.
/// Returns false if the function is too big.
bool findOccasions(Exploration &exploration, const Shape &shape,
                   llvm::MutableArrayRef<Goal> goals);

/// The last to run comes first. None is plainly true.
std::vector<Fact> factsOf(const Occasion &occasion, const Shape &shape);

} // namespace covpath::prove

#endif
