// Chooses the nodes at which a running call records a step.

#include "map/Checkpoints.h"

#include "format/Numbering.h"

namespace covpath::pass {

using format::Arrival;
using format::Node;

namespace {

/// Makes a checkpoint of each node that closes a cycle which has none.
void breakCycles(std::vector<Node> &nodes) {
  enum State : uint8_t { New, Open, Done };
  std::vector<State> states(nodes.size());
  std::vector<std::pair<uint32_t, size_t>> stack;
  for (uint32_t root = 0; root < nodes.size(); ++root) {
    if (states[root] == New)
      stack.emplace_back(root, 0);
    while (!stack.empty()) {
      auto &[node, edge] = stack.back();
      states[node] = Open;
      if (nodes[node].isCheckpoint || edge == nodes[node].edges.size()) {
        states[node] = Done;
        stack.pop_back();
        continue;
      }
      uint32_t target = nodes[node].edges[edge++].to;
      if (states[target] == Open)
        nodes[target].isCheckpoint = true;
      else if (states[target] == New)
        stack.emplace_back(target, 0);
    }
  }
}

} // namespace

void addCheckpoints(std::vector<Node> &nodes) {
  // In an interpreter every `goto *p` leads to every label, which multiplies
  // the steps. One checkpoint at each goto is still enough.
  uint64_t gotos = 0;
  for (Node &node : nodes) {
    if (node.decision.kind == format::DecisionKind::ComputedGoto) {
      node.isCheckpoint = true;
      ++gotos;
    }
  }
  const uint64_t maxWays = std::clamp<uint64_t>(gotos * 32, 64, 8192);
  breakCycles(nodes);

  std::vector<std::vector<Arrival>> arrivals = format::listArrivals(nodes);
  std::vector<uint64_t> ways(nodes.size());
  std::vector<uint32_t> length(nodes.size(), 1);
  for (uint32_t node : format::stepOrder(nodes)) {
    for (const Arrival &arrival : arrivals[node]) {
      if (arrival.from == Arrival::outside) {
        ++ways[node];
      } else if (nodes[arrival.from].isCheckpoint) {
        ways[node] += arrivals[arrival.from].size();
      } else {
        ways[node] += ways[arrival.from];
        length[node] = std::max(length[node], length[arrival.from] + 1);
      }
    }
    // A checkpoint leaves one way for each arrival, so it does not always help.
    if ((ways[node] > maxWays && ways[node] > arrivals[node].size()) ||
        length[node] >= maxStepLength)
      nodes[node].isCheckpoint = true;
  }
}

} // namespace covpath::pass
