// The graph that a person would draw from a function's source, tied to the
// instructions that carry it out. docs/graph.md has the rules.

#pragma once

#include "graph/Outcomes.h"

#include "llvm/Support/Error.h"

namespace covpath::pass {

/// An instruction that runs exactly once each time its node does.
struct Item {
  llvm::Instruction *at;
  /// Control may go elsewhere during it, or between it and the next code.
  bool mayLeave;
  /// Those that follow it within its node, or on its way out of the function.
  std::vector<PassedJump> jumpsAfter;
};

struct SourceEdge {
  uint32_t to;
  Outcome outcome;
};

struct SourceNode {
  /// None in an empty node, which stands for one outcome of one decision.
  std::vector<Item> items;
  std::vector<SourceEdge> edges;
  bool isEntry = false;
  /// How control goes on from the last item of a node with no edges.
  Destination end;
};

struct SourceGraph {
  /// Breadth first from each entry in turn, which no optimisation level alters.
  std::vector<SourceNode> nodes;
  /// The first instruction that can hold a probe.
  llvm::Instruction *start = nullptr;
  /// What identifies a call of a coroutine; null in any other function.
  llvm::Value *coroutineHandle = nullptr;
};

/// The error is a reason, worded for the report's list of skipped functions.
llvm::Expected<SourceGraph> buildSourceGraph(llvm::Function &function,
                                             Roles &roles);

} // namespace covpath::pass
