// The control flow of a prepared function.

#include "prove/ControlFlow.h"

#include "format/Vectors.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace covpath::prove {

/// A depth-first search that stops at nodes, and does not unwind: no path leads
/// into a handler.
class ControlFlow::LegFinder {
public:
  LegFinder(const ControlFlow &cfg, uint32_t obligation)
      : cfg(cfg), obligation(obligation) {}

  std::optional<Leg> from(const BasicBlock &start) {
    leadsToGoal(start, /*isStart=*/true);
    std::ranges::reverse(leg.order);
    return hasCycle ? std::nullopt : std::optional(std::move(leg));
  }

private:
  enum State : uint8_t { Visiting, Leads, DoesNotLead };

  Blocks nextBlocks(const BasicBlock &block) const {
    if (cfg.isQuietHeader(block)) {
      SmallVector<BasicBlock *> exits;
      cfg.loops.getLoopFor(&block)->getExitBlocks(exits);
      return {exits.begin(), exits.end()};
    }
    if (const auto *invoke = dyn_cast<InvokeInst>(block.getTerminator()))
      return {invoke->getNormalDest()};
    return Blocks(successors(&block));
  }

  bool leadsToGoal(const BasicBlock &block, bool isStart = false) {
    const ir::NodeStarts &ends = format::isOperandOutcome(obligation) &&
                                         cfg.operandOutcomes.contains(&block)
                                     ? cfg.operandOutcomes
                                     : cfg.starts;
    if (auto node = ends.find(&block); !isStart && node != ends.end()) {
      if (node->second == obligation && !is_contained(leg.ends, &block))
        leg.ends.push_back(&block);
      return node->second == obligation;
    }
    if (auto [state, isNew] = states.try_emplace(&block, Visiting); !isNew) {
      hasCycle |= state->second == Visiting;
      return state->second == Leads;
    }
    bool leads = false;
    for (const BasicBlock *next : nextBlocks(block))
      leads |= leadsToGoal(*next);
    states[&block] = leads ? Leads : DoesNotLead;
    if (leads)
      leg.order.push_back(&block);
    return leads;
  }

  const ControlFlow &cfg;
  uint32_t obligation;
  Leg leg;
  DenseMap<const BasicBlock *, State> states;
  bool hasCycle = false;
};

ControlFlow::ControlFlow(Function &function)
    : function(function), starts(prepare(function)),
      operandOutcomes(ir::placeOperandOutcomes(function)),
      size(function.getInstructionCount()),
      isReentered(any_of(instructions(function), ir::returnsTwice)),
      dominators(function), loops(dominators) {
  // Then no value is used outside the turn of the loop that made it.
  for (Loop *loop : loops)
    formLCSSARecursively(*loop, dominators, &loops, nullptr);
  ReversePostOrderTraversal<const Function *> order(&function);
  for (auto [rank, block] : enumerate(order))
    ranks[block] = rank;
  Blocks work;
  for (const BasicBlock *block : order) {
    const Loop *loop = loops.getLoopFor(block);
    if (loops.isLoopHeader(block))
      bodies[loop->getParentLoop()].push_back(block);
    bodies[loop].push_back(block);
    bool isTarget = any_of(predecessors(block), [&](const BasicBlock *from) {
      return isIrreducible(*from, *block);
    });
    if (isTarget)
      irreducibleTargets[dominators[block]->getIDom()->getBlock()].push_back(
          block);
    if (isTarget || starts.contains(block))
      while (loop && busyLoops.insert(loop).second)
        loop = loop->getParentLoop();
    if (starts.contains(block) || isa<ReturnInst>(block->getTerminator()))
      work.push_back(block);
  }
  while (!work.empty())
    if (const BasicBlock *block = work.pop_back_val();
        live.insert(block).second)
      append_range(work, predecessors(block));
}

bool ControlFlow::isIrreducible(const BasicBlock &from,
                                const BasicBlock &to) const {
  return ranks.lookup(&to) <= ranks.lookup(&from) &&
         !dominators.dominates(&to, &from);
}

const Leg *ControlFlow::legFrom(const BasicBlock &start, uint32_t node) const {
  auto [leg, isNew] = legs.try_emplace({&start, node});
  if (isNew)
    leg->second = LegFinder(*this, node).from(start);
  return leg->second ? &*leg->second : nullptr;
}

} // namespace covpath::prove
