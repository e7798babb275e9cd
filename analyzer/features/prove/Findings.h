// What is known about paths of compiled functions, and its cache on disk.

#pragma once

#include "format/Proofs.h"
#include "prove/summaries/Keys.h"
#include "prove/summaries/Summaries.h"

#include <set>

namespace covpath::prove {

/// A finding is filed under a key for all that it can depend on. So it serves
/// each copy with that key, and outlives an edit of anything else.
class Findings {
public:
  Findings(const Summaries &summaries, ArrayRef<std::string> folders);

  const Summaries &summaries;
  /// The widest that is asked about. Move on to `Program` only after `Module`.
  Scope scope = Scope::Function;

  /// Null if the path has not been tried.
  const format::Finding *find(graph::CopyId copy, ArrayRef<uint32_t> path);
  void add(graph::CopyId copy, format::Finding finding);
  /// The narrowest scope in which as much is known about the copy as in
  /// `scope`.
  Scope scopeFor(graph::CopyId copy);
  /// The copy must have an outline.
  uint64_t keyOf(graph::CopyId copy, Scope of);
  /// For findings about the copy's mutants.
  uint64_t mutantKey(graph::CopyId copy);
  /// Writes what is new to the first folder that allows it.
  Error save();

private:
  struct Order {
    using is_transparent = void; // NOLINT(readability-identifier-naming)
    static ArrayRef<uint32_t> pathOf(ArrayRef<uint32_t> path) { return path; }
    static ArrayRef<uint32_t> pathOf(const format::Finding &one) {
      return one.path;
    }
    bool operator()(const auto &left, const auto &right) const {
      return std::ranges::lexicographical_compare(pathOf(left), pathOf(right));
    }
  };
  /// The symbols and keys that one file of the cache holds, the newest last.
  using Listing = std::vector<std::pair<std::string, uint64_t>>;

  const format::Finding *lookUp(uint64_t key, ArrayRef<uint32_t> path) const;
  uint64_t fileOf(MapId map) const;

  std::vector<std::string> folders;
  std::deque<Keys> keys; ///< By scope.
  std::map<std::pair<MapId, uint32_t>, uint64_t> mutantKeys;
  std::map<uint64_t, std::set<format::Finding, Order>> tables;
  std::map<uint64_t, Listing> listings;
  std::map<uint64_t, std::set<uint64_t>> changed; ///< The keys in each file.
  format::Finding unreadable{{}, format::Verdict::Unsupported};
};

} // namespace covpath::prove
