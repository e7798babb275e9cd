// Puts markers into a function's bitcode where probes fire. The generator turns
// each marker into a hook, and the prover into a step of a counter, so the two
// agree on what a visit is.

#pragma once

#include "ir/Functions.h"
#include "scenario/Conditions.h"
#include "scenario/Query.h"

namespace covpath::scenario {

/// The number of a marker's probe.
std::optional<uint32_t> markerOf(const llvm::Instruction &instruction);

/// One copy of a function, whose module must have been read with its types.
/// What the function does stays the same, and its nodes keep their anchors.
class Marking {
public:
  Marking(const graph::Project &project, FunctionId id, llvm::Function &code);

  /// For those that are about this function. Each marker has its probe's index.
  Error add(ArrayRef<Probe> probes);

  using Emit = function_ref<void(llvm::IRBuilderBase &)>;
  /// Has code emitted wherever control takes the edge.
  void onArc(Arc arc, Emit emit);

  /// What runs first of the probe's line or condition. Null if the line has no
  /// code.
  llvm::Instruction *positionOf(const Probe &probe) const;
  Footprint footprintOf(const Probe &probe) const;
  /// The nodes in which the block can run.
  std::set<NodeId> nodesOf(const llvm::BasicBlock &block) const;

private:
  bool isOn(const llvm::Instruction &instruction,
            const graph::Location &line) const;
  std::set<NodeId> nodesAfter(ArrayRef<const llvm::BasicBlock *> blocks,
                              const llvm::BasicBlock *avoided) const;
  llvm::AllocaInst *newLocal(llvm::Type *type);
  llvm::AllocaInst *latestNode();
  Error mark(const Probe &probe, uint32_t number, llvm::Instruction &position);

  const graph::Project &project;
  const FunctionId id;
  const graph::Function &function;
  llvm::Function &code;
  Variables variables;
  ir::NodeStarts starts;
  std::multimap<NodeId, llvm::BasicBlock *> blocks; ///< The same, by node.
  llvm::AllocaInst *latest = nullptr;
};

} // namespace covpath::scenario
