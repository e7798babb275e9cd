// The meaning of a function's event ids. The plugin numbers with this code and
// the analyzer decodes with it, so it is part of the map's format.
//
// A step is a path from an entry or a checkpoint to the next checkpoint. It
// includes the edge that entered the checkpoint at its start, so every pair of
// edges lies inside one step. A running call keeps one number that tells apart
// the partial steps that can reach its current node: each edge adds the count
// of those that arrive over the target's earlier edges.

#pragma once

#include "format/Vectors.h"

#include <algorithm>
#include <optional>
#include <span>

namespace covpath::format {

/// A function with more ids than this is not measured.
inline constexpr uint32_t maxFunctionIds = 1 << 24;
inline constexpr uint32_t maxModuleIds = 1 << 28;

/// A way into a node.
struct Arrival {
  static constexpr uint32_t outside = UINT32_MAX;
  uint32_t from = outside; ///< A node, or `outside` at an entry.
  uint32_t increment = 0;
};

/// Lists the ways into each node, with no increments yet. Computed gotos come
/// first: they share one jump, so each must add the same for every target.
inline std::vector<std::vector<Arrival>>
listArrivals(std::span<const Node> nodes) {
  std::vector<std::vector<Arrival>> arrivals(nodes.size());
  auto addEdges = [&](bool gotos) {
    for (uint32_t from = 0; from < nodes.size(); ++from)
      if ((nodes[from].decision.kind == DecisionKind::ComputedGoto) == gotos)
        for (const Edge &edge : nodes[from].edges)
          arrivals[edge.to].push_back({from});
  };
  addEdges(true);
  addEdges(false);
  for (uint32_t node = 0; node < nodes.size(); ++node)
    if (nodes[node].isEntry)
      arrivals[node].emplace_back();
  return arrivals;
}

/// Orders the nodes so that each follows its predecessors that are not
/// checkpoints. It falls short if a cycle holds no checkpoint.
inline std::vector<uint32_t> stepOrder(std::span<const Node> nodes) {
  std::vector<uint32_t> waiting(nodes.size()), order;
  for (const Node &node : nodes)
    if (!node.isCheckpoint)
      for (const Edge &edge : node.edges)
        ++waiting[edge.to];
  for (uint32_t node = 0; node < nodes.size(); ++node)
    if (waiting[node] == 0)
      order.push_back(node);
  for (size_t i = 0; i < order.size(); ++i)
    if (!nodes[order[i]].isCheckpoint)
      for (const Edge &edge : nodes[order[i]].edges)
        if (--waiting[edge.to] == 0)
          order.push_back(edge.to);
  return order;
}

/// What an id stands for.
struct Event {
  enum Kind : uint8_t {
    Step,
    Mark,     ///< Calls in a node have returned, up to a stage.
    Return,   ///< The call is over.
    TailCall, ///< The call is over once its last callee returns.
    Vector    ///< A formula has been evaluated.
  };
  Kind kind = Step;
  /// A step's nodes, or a mark's one node.
  std::vector<uint32_t> path;
  /// How many nodes at the start of the path belong to the call's earlier
  /// steps. With 0, the step begins at an entry.
  uint32_t known = 0;
  uint32_t stage = 0;               ///< Of a mark, from 1.
  uint32_t formula = 0, vector = 0; ///< An index, and a number in that formula.
};

class Numbering {
public:
  /// Fails if a cycle holds no checkpoint, if a node has no way in, or if
  /// there are too many ids. Every edge must lead to one of `nodes`.
  static std::optional<Numbering> of(std::span<const Node> nodes,
                                     std::span<const Formula> formulas = {}) {
    Numbering result(nodes);
    std::vector<uint32_t> order = stepOrder(nodes);
    if (order.size() != nodes.size())
      return std::nullopt;
    for (uint32_t node : order) {
      uint32_t &ways = result.waysInto[node];
      for (Arrival &arrival : result.arrivalsOf[node]) {
        arrival.increment = ways;
        ways += result.waysOut(arrival.from);
        if (ways > maxFunctionIds)
          return std::nullopt;
      }
      if (ways == 0)
        return std::nullopt;
    }
    uint64_t next = firstNodeId;
    for (uint32_t node = 0; node < nodes.size(); ++node) {
      result.firstIdOf[node] = next;
      next += uint64_t{result.steps(node)} + nodes[node].marks;
      if (next > maxFunctionIds)
        return std::nullopt;
    }
    for (const Formula &formula : formulas) {
      result.firstVectorIds.push_back(next);
      next += idCountOf(formula);
      if (next > maxFunctionIds)
        return std::nullopt;
    }
    result.total = next;
    return result;
  }

  static constexpr uint32_t returnId = 0, tailCallId = 1;

  uint32_t idCount() const { return total; }
  std::span<const Arrival> arrivals(uint32_t node) const {
    return arrivalsOf[node];
  }
  /// How many values the number can have on reaching `node`.
  uint32_t ways(uint32_t node) const { return waysInto[node]; }
  /// How many it can have on leaving. A checkpoint resets it to the position
  /// of the arrival that entered the checkpoint.
  uint32_t waysOut(uint32_t node) const {
    if (node == Arrival::outside)
      return 1;
    return checkpoints[node] ? arrivalsOf[node].size() : waysInto[node];
  }
  /// A step's id is this plus the number.
  uint32_t firstStepId(uint32_t checkpoint) const {
    return firstIdOf[checkpoint];
  }
  uint32_t markId(uint32_t node, uint32_t stage) const {
    return firstIdOf[node] + steps(node) + stage - 1;
  }

  /// A vector's id is this plus its number.
  uint32_t firstVectorId(uint32_t formula) const {
    return firstVectorIds[formula];
  }

  /// `id` must be less than `idCount()`.
  Event decode(uint32_t id) const {
    if (id < firstNodeId)
      return {id == returnId ? Event::Return : Event::TailCall, {}};
    if (uint32_t after = std::ranges::upper_bound(firstVectorIds, id) -
                         firstVectorIds.begin())
      return {.kind = Event::Vector,
              .formula = after - 1,
              .vector = id - firstVectorIds[after - 1]};
    uint32_t node =
        std::ranges::upper_bound(firstIdOf, id) - firstIdOf.begin() - 1;
    uint32_t number = id - firstIdOf[node];
    if (number >= steps(node))
      return {Event::Mark, {node}, 1, number - steps(node) + 1};
    return decodeStep(node, number);
  }

  /// The reverse of `decode`. The event's path must be a step of this graph.
  uint32_t encode(const Event &event) const {
    const std::vector<uint32_t> &path = event.path;
    if (event.kind == Event::Mark)
      return markId(path.front(), event.stage);
    if (event.kind == Event::Vector)
      return firstVectorId(event.formula) + event.vector;
    if (event.kind != Event::Step)
      return event.kind == Event::Return ? returnId : tailCallId;
    uint32_t id = firstIdOf[path.back()];
    for (size_t at = event.known == 2 ? 1 : 0; at < path.size(); ++at) {
      const std::vector<Arrival> &ways = arrivalsOf[path[at]];
      auto way = std::ranges::find(
          ways, at == 0 ? Arrival::outside : path[at - 1], &Arrival::from);
      id += at < event.known ? way - ways.begin() : way->increment;
    }
    return id;
  }

private:
  static constexpr uint32_t firstNodeId = 2;

  explicit Numbering(std::span<const Node> nodes)
      : arrivalsOf(listArrivals(nodes)), waysInto(nodes.size()),
        firstIdOf(nodes.size()) {
    for (const Node &node : nodes)
      checkpoints.push_back(node.isCheckpoint);
  }

  uint32_t steps(uint32_t node) const {
    return checkpoints[node] ? waysInto[node] : 0;
  }

  Event decodeStep(uint32_t node, uint32_t number) const {
    Event step{Event::Step, {node}};
    while (step.known == 0) {
      const Arrival &arrival = *--std::ranges::upper_bound(
          arrivalsOf[node], number, {}, &Arrival::increment);
      node = arrival.from;
      if (node == Arrival::outside)
        break;
      number -= arrival.increment;
      step.path.push_back(node);
      if (checkpoints[node]) {
        uint32_t before = arrivalsOf[node][number].from;
        step.known = before == Arrival::outside ? 1 : 2;
        if (before != Arrival::outside)
          step.path.push_back(before);
      }
    }
    std::ranges::reverse(step.path);
    return step;
  }

  std::vector<std::vector<Arrival>> arrivalsOf;
  std::vector<bool> checkpoints;
  std::vector<uint32_t> waysInto, firstIdOf, firstVectorIds;
  uint32_t total = 0;
};

} // namespace covpath::format
