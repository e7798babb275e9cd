// What is known about paths of compiled functions, and its cache on disk.

#pragma once

#include "format/Proofs.h"
#include "store/Data.h"

#include <set>

namespace covpath::prove {

/// A cache is valid for one map, one set of wrapped functions and one revision
/// of the prover. Any other, or a damaged one, is ignored.
class Findings {
public:
  Findings(const store::Data &data, ArrayRef<std::string> folders);

  /// Null if the path has not been tried.
  const format::Finding *find(MapId map, uint32_t function,
                              ArrayRef<uint32_t> path);
  void add(MapId map, format::Finding finding);
  /// Writes what is new to the first folder that allows it.
  Error save();

private:
  struct Order {
    using is_transparent = void; // NOLINT(readability-identifier-naming)
    using Key = std::pair<uint32_t, ArrayRef<uint32_t>>;
    static Key keyOf(const Key &key) { return key; }
    static Key keyOf(const format::Finding &one) {
      return {one.function, one.path};
    }
    bool operator()(const auto &left, const auto &right) const {
      Key a = keyOf(left), b = keyOf(right);
      return a.first != b.first
                 ? a.first < b.first
                 : std::ranges::lexicographical_compare(a.second, b.second);
    }
  };
  using Table = std::set<format::Finding, Order>;

  Table &tableOf(MapId map);

  const store::Data &data;
  std::vector<std::string> folders;
  uint64_t revision;
  std::map<MapId, Table> tables;
  std::set<MapId> changed;
};

} // namespace covpath::prove
