// Turns a source graph into the function's entry in the map, and says where
// its probes go.

#pragma once

#include "format/Numbering.h"
#include "graph/Formulas.h"
#include "source/SourceFiles.h"

namespace covpath::pass {

struct MarkSite {
  llvm::Instruction *before;
  /// It says only that the call is over, so a tail call may replace it.
  bool onlyEnds = false;
};

struct NodeSites {
  /// The step's probe goes before this; in an empty node, on its way in.
  llvm::Instruction *step = nullptr;
  llvm::SmallVector<MarkSite, 1> marks;
  /// The stages whose record comes right before a call through a pointer.
  llvm::SmallVector<uint32_t, 1> pointerCalls;
  /// For each item, the stage that shows that it is over.
  std::vector<uint32_t> stagesAfter;
};

struct Plan {
  SourceGraph graph;
  format::Function description;
  format::Numbering numbering;
  std::vector<NodeSites> sites;
  bool marksReturns; ///< Each `ret` needs a probe.
  /// For each formula, the jump from a last operand that is not branched on.
  std::vector<llvm::Instruction *> lastJumps;

  bool decides() const {
    return llvm::any_of(description.nodes, [](const format::Node &node) {
      return node.decision.kind == format::DecisionKind::Branch;
    });
  }
};

/// Changes nothing in `function`. The error is a reason to skip it.
llvm::Expected<Plan> planFunction(llvm::Function &function, SourceFiles &files,
                                  bool optimizing);

} // namespace covpath::pass
