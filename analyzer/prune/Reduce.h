// Settles the items of a set-cover problem that need no search.

#ifndef COVPATH_PRUNE_REDUCE_H
#define COVPATH_PRUNE_REDUCE_H

#include "prune/Cover.h"

namespace covpath::prune {

/// `isKept` and a best solution of `core` make a best solution of the whole.
struct Reduction {
  std::vector<bool> isKept;
  Problem core;    ///< Nothing in it is pinned.
  Items originals; ///< One for each item of the core.
};

Reduction reduce(Problem problem);

} // namespace covpath::prune

#endif
