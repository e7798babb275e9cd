// Finds which of many paths a walk runs, in constant time for each node.

#pragma once

#include "graph/Function.h"

namespace covpath::criteria {

/// The automaton of Aho and Corasick, with nodes for letters.
class PathMatcher {
public:
  enum class State : uint32_t {};
  static constexpr State start{};

  /// The paths must be sorted and distinct.
  explicit PathMatcher(ArrayRef<ArrayRef<NodeId>> paths);

  /// Passes on the index of each path that ends with `node`.
  State advance(State state, NodeId node, const auto &onMatch) const {
    state = follow(state, node);
    for (State at = prefixes[state].match; at != start;
         at = prefixes[prefixes[at].suffix].match)
      onMatch(prefixes[at].path);
    return state;
  }

private:
  struct Prefix {
    NodeId last{};
    /// Those that are one node longer, sorted by that node.
    uint32_t firstChild = 0, childCount = 0;
    State suffix{}; ///< The longest proper suffix that is a prefix too.
    State match{};  ///< The longest suffix that is a whole path, or `start`.
    uint32_t path = 0;
  };

  State follow(State state, NodeId node) const;

  IdVector<State, Prefix> prefixes;
};

} // namespace covpath::criteria
