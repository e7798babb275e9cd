// The control flow of a prepared function: its order, its loops and its nodes.

#pragma once

#include "prove/Prepare.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

#include <map>

namespace covpath::prove {

using Blocks = llvm::SmallVector<const llvm::BasicBlock *, 4>;

/// The blocks between the start of one node and the start of the next.
struct Leg {
  /// Each after its predecessors. A loop is given by its header.
  Blocks order;
  Blocks ends;
};

class ControlFlow {
public:
  /// Prepares the function.
  explicit ControlFlow(llvm::Function &function);

  const llvm::Function &function;
  const ir::NodeStarts starts;
  /// A path can end in one of these. Any other passes through them.
  const ir::NodeStarts operandOutcomes;
  const size_t size;      ///< In instructions.
  const bool isReentered; ///< It calls `setjmp` or the like.
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;

  /// The blocks of a loop, or of the function, each after its predecessors. An
  /// inner loop is given by its header.
  const Blocks &bodyOf(const llvm::Loop *loop) const { return bodies.at(loop); }

  /// Whether the edge closes a cycle that has several entries.
  bool isIrreducible(const llvm::BasicBlock &from,
                     const llvm::BasicBlock &to) const;
  /// The targets of such edges that `block` immediately dominates.
  Blocks irreducibleBelow(const llvm::BasicBlock &block) const {
    return irreducibleTargets.lookup(&block);
  }

  /// Whether a node or a return can be reached from the block.
  bool leadsOn(const llvm::BasicBlock &block) const {
    return live.contains(&block);
  }

  /// Whether the block heads a loop that holds no node.
  bool isQuietHeader(const llvm::BasicBlock &block) const {
    return loops.isLoopHeader(&block) &&
           !busyLoops.contains(loops.getLoopFor(&block));
  }

  /// Null if the blocks between hold a cycle that is no plain loop.
  const Leg *legFrom(const llvm::BasicBlock &start, uint32_t node) const;

private:
  class LegFinder;

  llvm::DenseMap<const llvm::BasicBlock *, unsigned> ranks;
  std::map<const llvm::Loop *, Blocks> bodies;
  llvm::DenseMap<const llvm::BasicBlock *, Blocks> irreducibleTargets;
  llvm::DenseSet<const llvm::BasicBlock *> live;
  /// The loops that hold a node, or a cycle with several entries.
  llvm::DenseSet<const llvm::Loop *> busyLoops;
  mutable std::map<std::pair<const llvm::BasicBlock *, uint32_t>,
                   std::optional<Leg>>
      legs;
};

} // namespace covpath::prove
