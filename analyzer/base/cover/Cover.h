// Weighted set cover, on plain integers.

#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace covpath::cover {

using Item = uint32_t;
using Items = std::vector<Item>;

/// The costs of a problem add up to at most this, so that doubles hold them.
inline constexpr uint64_t maxTotalCost = uint64_t{1} << 53;

struct Problem {
  std::vector<uint64_t> costs;
  std::vector<bool> isPreferred;
  /// One item of each row must be kept. A row is sorted and not empty.
  std::vector<Items> rows;
  /// To keep the first item, one must keep the second.
  std::vector<std::pair<Item, Item>> needs;
  Items pinned;

  size_t size() const { return costs.size(); }
  /// For each item, the indexes of its rows, sorted.
  std::vector<std::vector<uint32_t>> columns() const;
  /// For each item, those that it needs directly.
  std::vector<Items> needsByItem() const;
  uint64_t costOf(const std::vector<bool> &isKept) const;
  bool isSolvedBy(const std::vector<bool> &isKept) const;
};

struct Solution {
  std::vector<bool> isKept;
  uint64_t cost = 0, lowerBound = 0;
  bool solverFailed = false; ///< Rather than ran out of time.

  bool isOptimal() const { return cost == lowerBound; }
};

/// Finds the cheapest solution, and among those one with the fewest items that
/// are not preferred. After `seconds` it settles for the best so far. No item
/// of the result can be left out.
Solution solve(Problem problem, double seconds);

} // namespace covpath::cover
