// A path query as plain data, and what it takes to satisfy one.

#include "scenario/Query.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace covpath::scenario {

Arcs arcsOf(const graph::Function &function) {
  Arcs arcs;
  for (NodeId node : function.nodes.ids())
    for (const graph::Edge &edge : function.nodes[node].edges)
      arcs.emplace(node, edge.to);
  return arcs;
}

std::optional<size_t> Query::predecessorOf(size_t point) const {
  if (isOrdered && points[point].least != 0)
    while (point-- > 0)
      if (points[point].least != 0)
        return point;
  return std::nullopt;
}

bool Query::needsStart(size_t point) const {
  std::optional<size_t> before = predecessorOf(point);
  return before && points[*before].probe.line == points[point].probe.line;
}

std::vector<Probe> Query::probes() const {
  std::vector<Probe> all;
  auto add = [&](const Probe &probe) {
    if (!is_contained(all, probe))
      all.push_back(probe);
  };
  for (auto [index, point] : enumerate(points)) {
    add(point.probe);
    if (needsStart(index))
      add(point.probe.start());
    if (!isOwn(point))
      add({.function = function, .kind = Probe::Unwind});
  }
  return all;
}

bool Monitor::isDue(size_t point) const {
  std::optional<size_t> before = query->predecessorOf(point);
  return !before || states[*before].isDone;
}

void Monitor::visit(size_t point) {
  State &state = states[point];
  ++state.visits;
  state.isDone |= query->needsStart(point) ? state.isArmed : isDue(point);
}

bool Monitor::isInOrder(size_t point) const {
  return query->points[point].least == 0 || states[point].isDone;
}

bool Monitor::isMet(size_t point) const {
  const Point &wanted = query->points[point];
  return isInOrder(point) && visitsTo(point) >= wanted.least &&
         (wanted.most == anyNumber || visitsTo(point) <= wanted.most);
}

bool Monitor::isSatisfied() const {
  return all_of(seq(states.size()), [&](size_t point) { return isMet(point); });
}

} // namespace covpath::scenario
