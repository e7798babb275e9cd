// Finds which of many paths a walk runs.

#include "criteria/PathMatcher.h"

#include <queue>

using namespace llvm;

namespace covpath::criteria {

/// Breadth first, so that a prefix's suffixes are complete before it is.
PathMatcher::PathMatcher(ArrayRef<ArrayRef<NodeId>> paths) : prefixes(1) {
  std::queue<std::tuple<State, size_t, ArrayRef<ArrayRef<NodeId>>>> work;
  for (work.emplace(start, 0, paths); !work.empty(); work.pop()) {
    State parent = std::get<0>(work.front());
    size_t length = std::get<1>(work.front());
    prefixes[parent].firstChild = prefixes.size();
    for (auto rest = std::get<2>(work.front()); !rest.empty();) {
      Prefix child{rest.front()[length]};
      auto group = rest.take_while(
          [&](ArrayRef<NodeId> path) { return path[length] == child.last; });
      rest = rest.drop_front(group.size());
      if (length != 0)
        child.suffix = follow(prefixes[parent].suffix, child.last);
      child.match = prefixes[child.suffix].match;
      if (group.front().size() == length + 1) {
        child.match = static_cast<State>(prefixes.size());
        child.path = group.data() - paths.data();
        group = group.drop_front();
      }
      work.emplace(prefixes.add(child), length + 1, group);
      ++prefixes[parent].childCount;
    }
  }
}

PathMatcher::State PathMatcher::follow(State state, NodeId node) const {
  for (;; state = prefixes[state].suffix) {
    ArrayRef children(prefixes.data() + prefixes[state].firstChild,
                      prefixes[state].childCount);
    const Prefix *child =
        std::ranges::lower_bound(children, node, {}, &Prefix::last);
    if (child != children.end() && child->last == node)
      return static_cast<State>(child - prefixes.data());
    if (state == start)
      return state;
  }
}

} // namespace covpath::criteria
