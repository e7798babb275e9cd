// Settles the items of a set-cover problem that need no search.

#pragma once

#include "cover/Cover.h"

namespace covpath::cover {

/// `isKept` and a best solution of `core` make a best solution of the whole.
struct Reduction {
  std::vector<bool> isKept;
  Problem core;    ///< Nothing in it is pinned.
  Items originals; ///< One for each item of the core.
};

/// Collects rows, but none that includes an earlier one: whatever covers that
/// covers it too. So the shortest should come first.
class MinimalRows {
public:
  explicit MinimalRows(size_t itemCount)
      : rowsByFirst(itemCount), isInRow(itemCount) {}

  void add(Items row);
  std::vector<Items> take() { return std::move(rows); }

private:
  std::vector<Items> rows;
  std::vector<std::vector<uint32_t>> rowsByFirst;
  std::vector<uint8_t> isInRow;
};

Reduction reduce(Problem problem);

} // namespace covpath::cover
