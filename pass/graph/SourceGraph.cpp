// Joins a function's code into nodes and edges.

#include "graph/SourceGraph.h"

#include "support/Symbols.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace covpath::pass {
namespace {

/// The flow between single instructions of the programmer's code.
struct Flow {
  struct Step {
    std::vector<Outcome> outcomes;
    unsigned waysIn = 0;
  };
  SmallVector<Instruction *> entries;
  DenseMap<const Instruction *, Step> steps;
};

/// Gives up at the first destination that is neither code nor an end.
std::optional<Destination> explore(const Roles &roles, Flow &flow) {
  SmallVector<Instruction *> todo;
  auto arrive = [&](Instruction *code) {
    if (flow.steps[code].waysIn++ == 0)
      todo.push_back(code);
  };
  for (Instruction *entry : flow.entries)
    arrive(entry);
  while (!todo.empty()) {
    Instruction *code = todo.pop_back_val();
    std::vector<Outcome> outcomes = listOutcomes(roles, *code);
    if (outcomes.empty())
      outcomes.push_back({{Destination::NoReturn}});
    for (const Outcome &outcome : outcomes) {
      const Destination &next = outcome.destination;
      if (next.kind == Destination::EmptyLoop ||
          next.kind == Destination::Unknown)
        return next;
      if (next.kind == Destination::Code)
        arrive(next.at);
    }
    flow.steps[code].outcomes = std::move(outcomes);
  }
  return std::nullopt;
}

/// A `goto *p` has no edge of its own that could hold an empty exit's probe.
void promoteEmptyLabels(Function &function, Roles &roles) {
  for (BasicBlock &block : function) {
    if (!block.hasAddressTaken())
      continue;
    Instruction &first = *firstAfterPhis(block);
    if (walkFrom(roles, first).kind != Destination::Code)
      roles.promote(first);
  }
}

Expected<Flow> findFlow(Roles &roles, Instruction &start) {
  for (;;) {
    Flow flow;
    std::optional<Destination> problem = walkFrom(roles, start);
    if (problem->kind == Destination::Code) {
      flow.entries.push_back(problem->at);
      append_range(flow.entries, roles.handlers());
      problem = explore(roles, flow);
    }
    if (!problem)
      return flow;
    if (problem->kind == Destination::Unknown)
      return reasonError("its control flow is not of a kind that clang "
                         "is known to emit");
    // An empty loop and an empty function each still need a node.
    roles.promote(problem->at ? *problem->at : start);
  }
}

class NodeBuilder {
public:
  NodeBuilder(const Roles &roles, Flow &flow) : roles(roles), flow(flow) {}

  std::vector<SourceNode> build() {
    size_t done = 0;
    for (Instruction *entry : flow.entries) {
      uint32_t node = nodeAt(entry);
      nodes[node].isEntry = true;
      for (; done < nodes.size(); ++done)
        finish(done);
    }
    return std::move(nodes);
  }

private:
  uint32_t nodeAt(Instruction *head) {
    auto [found, isNew] = heads.try_emplace(head, nodes.size());
    if (isNew)
      nodes.push_back({{{head, false}}});
    return found->second;
  }

  uint32_t emptyNode(const Destination &destination) {
    nodes.push_back({{}, {}, false, destination});
    return nodes.size() - 1;
  }

  /// Extends a node to the end of its straight run, and returns the ways on.
  std::vector<Outcome> &extend(std::vector<Item> &items) {
    for (;;) {
      Item &last = items.back();
      std::vector<Outcome> &outcomes = flow.steps[last.at].outcomes;
      last.mayLeave =
          roles.mayLeave(*last.at) || any_of(outcomes, [](const Outcome &way) {
            return way.destination.passesCall;
          });
      Instruction *next = outcomes.front().destination.at;
      if (outcomes.size() == 1 && (!next || flow.steps[next].waysIn == 1))
        last.jumpsAfter = outcomes.front().destination.jumps;
      if (outcomes.size() > 1 || !next || flow.steps[next].waysIn > 1)
        return outcomes;
      items.push_back({next, false});
    }
  }

  void finish(size_t node) {
    std::vector<SourceEdge> edges;
    if (nodes[node].items.empty()) {
      if (Instruction *next = nodes[node].end.at)
        edges.push_back({nodeAt(next), {}});
      nodes[node].edges = std::move(edges);
      return;
    }
    std::vector<Outcome> &outcomes = extend(nodes[node].items);
    if (outcomes.size() == 1 && !outcomes[0].destination.at) {
      nodes[node].end = outcomes[0].destination;
      return;
    }
    // Both outcomes of a two-way decision must stay apart.
    bool keepFirst = outcomes.size() == 2 &&
                     outcomes[0].destination.at == outcomes[1].destination.at;
    for (Outcome &outcome : outcomes) {
      const Destination &next = outcome.destination;
      bool isEmpty = std::exchange(keepFirst, false) || !next.at;
      uint32_t target = isEmpty ? emptyNode(next) : nodeAt(next.at);
      edges.push_back({target, std::move(outcome)});
    }
    nodes[node].edges = std::move(edges);
  }

  const Roles &roles;
  Flow &flow;
  DenseMap<const Instruction *, uint32_t> heads;
  std::vector<SourceNode> nodes;
};

} // namespace

Expected<SourceGraph> buildSourceGraph(Function &function, Roles &roles) {
  SourceGraph graph;
  graph.start =
      &*find_if(function.getEntryBlock(), [](const Instruction &step) {
        const auto *slot = dyn_cast<AllocaInst>(&step);
        return !slot || !slot->isStaticAlloca();
      });
  DebugLoc bodyStart;
  for (Instruction &instruction : instructions(function)) {
    if (isIntrinsic(&instruction, Intrinsic::coro_begin)) {
      graph.coroutineHandle = &instruction;
      graph.start = instruction.getNextNode();
      bodyStart = instruction.getDebugLoc();
    } else if (isIntrinsic(&instruction, Intrinsic::coro_save)) {
      if (isSamePlace(instruction.getDebugLoc(), bodyStart))
        return reasonError("it is a coroutine inside a macro, or one "
                           "without line information");
      break;
    }
  }
  promoteEmptyLabels(function, roles);
  Expected<Flow> flow = findFlow(roles, *graph.start);
  if (!flow)
    return flow.takeError();
  graph.nodes = NodeBuilder(roles, *flow).build();
  return graph;
}

} // namespace covpath::pass
