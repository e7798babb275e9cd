// Says in IR whether a changed value makes any difference to what follows.

#include "prove/Divergence.h"

#include "format/Mutations.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace covpath::prove {
namespace {

constexpr size_t maxRegionBlocks = 12;

bool isPure(const Instruction &step) {
  return !isa<CallBase, AllocaInst, FreezeInst>(step) && !step.isTerminator() &&
         !step.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&step);
}

class Divergence {
public:
  Divergence(IRBuilderBase &builder, SelectInst &marker,
             const InstructionSet &markers, const InstructionSet &added)
      : builder(builder), marker(marker), markers(markers), added(added),
        first(*marker.getParent()), differs(builder.getFalse()) {}

  Value *emit() {
    findRegion();
    for (Instruction *step : steps)
      markIfAffected(*step);
    SetVector<BasicBlock *> exits;
    for (Instruction *step : steps) {
      observeStep(*step);
      if (step->isTerminator())
        for (BasicBlock *next : successors(step))
          if (!isInner(next))
            exits.insert(next);
    }
    for (BasicBlock *exit : exits)
      observeExit(*exit);
    return differs;
  }

private:
  /// A value or a condition in the original run and in the changed one.
  using InRun = function_ref<Value *(bool isChanged)>;

  bool isInner(BasicBlock *block) const {
    return block != &first && blocks.contains(block);
  }

  /// Each block comes after its predecessors.
  void findRegion() {
    blocks.insert(&first);
    for (size_t next = 0; next < blocks.size(); ++next)
      for (BasicBlock *block : successors(blocks[next]))
        if (blocks.size() < maxRegionBlocks && !block->isEHPad() &&
            all_of(predecessors(block), [&](BasicBlock *from) {
              return blocks.contains(from) &&
                     isa<BranchInst, SwitchInst, InvokeInst>(
                         from->getTerminator());
            }))
          blocks.insert(block);
    for (BasicBlock *block : blocks)
      for (Instruction &step :
           make_range(block == &first ? marker.getIterator() : block->begin(),
                      block->end()))
        if (!added.contains(&step) || markers.contains(&step))
          steps.insert(&step);
  }

  /// A terminator is affected if the ways on from it may differ.
  void markIfAffected(Instruction &step) {
    auto isAffected = [&](const Value *value) {
      return affected.contains(value);
    };
    BasicBlock *block = step.getParent();
    if (isInner(block) && any_of(predecessors(block), [&](BasicBlock *from) {
          return isAffected(from->getTerminator());
        }))
      affected.insert(block);
    bool result =
        (isa<PHINode>(step) || step.isTerminator()) && isAffected(block);
    if (markers.contains(&step))
      result = &step == &marker || mayDiffer(step.getOperand(2));
    else if (isChoice(step))
      result |= mayDiffer(step.getOperand(0));
    else if (isPure(step) || isa<PHINode>(step))
      result |= any_of(step.operand_values(), [&](const Value *operand) {
        return mayDiffer(operand);
      });
    if (result)
      affected.insert(&step);
  }

  static bool isChoice(const Instruction &step) {
    const auto *branch = dyn_cast<BranchInst>(&step);
    return branch ? branch->isConditional() : isa<SwitchInst>(step);
  }

  /// Whether the two runs may have different values for an operand.
  bool mayDiffer(const Value *value) const {
    return affected.contains(value) && !isa<BasicBlock, InvokeInst>(value);
  }

  Value *valueOf(Value *value, bool isChanged) {
    auto *step = dyn_cast<Instruction>(value);
    if (!step || !steps.contains(step))
      return value;
    if (step == &marker)
      return marker.getOperand(isChanged ? 1 : 2);
    if (markers.contains(step))
      return valueOf(step->getOperand(2), isChanged);
    isChanged &= mayDiffer(step);
    if (Value *known = values[isChanged].lookup(step))
      return known;
    Value *result = nullptr;
    if (auto *phi = dyn_cast<PHINode>(step)) {
      result = incoming(*phi, isChanged);
    } else if (isPure(*step)) {
      Instruction *copy = step->clone();
      copy->dropPoisonGeneratingFlags();
      for (Use &operand : copy->operands())
        operand.set(valueOf(operand, isChanged));
      result = builder.Insert(copy);
    } else {
      // Both runs get the same result from it, or else they differ before.
      result = builder.CreateFreeze(PoisonValue::get(step->getType()));
    }
    return values[isChanged][step] = result;
  }

  /// What a phi gets, if control comes to it from the region.
  Value *incoming(PHINode &phi, bool isChanged) {
    Value *result = nullptr;
    for (auto [from, value] : zip(phi.blocks(), phi.incoming_values())) {
      if (!blocks.contains(from))
        continue;
      Value *own = valueOf(value, isChanged);
      result =
          !result || result == own
              ? own
              : builder.CreateSelect(takes(*from, *phi.getParent(), isChanged),
                                     own, result);
    }
    return result;
  }

  /// A call ends in the same way in both runs, so both of its edges count.
  Value *takes(BasicBlock &from, BasicBlock &to, bool isChanged) {
    Instruction *jump = from.getTerminator();
    Value *runs = reaches(from, isChanged);
    if (!isChoice(*jump))
      return runs;
    Value *tested = valueOf(jump->getOperand(0), isChanged);
    Value *result = builder.getInt1(jump->getSuccessor(0) == &to);
    if (auto *choice = dyn_cast<SwitchInst>(jump))
      for (const auto &entry : choice->cases())
        result = builder.CreateSelect(
            builder.CreateICmpEQ(tested, entry.getCaseValue()),
            builder.getInt1(entry.getCaseSuccessor() == &to), result);
    else
      result = builder.CreateSelect(
          tested, result, builder.getInt1(jump->getSuccessor(1) == &to));
    return builder.CreateLogicalAnd(runs, result);
  }

  /// Whether an edge from the region leads to the block.
  Value *enters(BasicBlock &block, bool isChanged) {
    Value *any = builder.getFalse();
    for (BasicBlock *from : blocks)
      if (is_contained(successors(from), &block))
        any = builder.CreateLogicalOr(any, takes(*from, block, isChanged));
    return any;
  }

  Value *reaches(BasicBlock &block, bool isChanged) {
    if (&block == &first)
      return builder.getTrue();
    isChanged &= affected.contains(&block);
    if (Value *known = values[isChanged].lookup(&block))
      return known;
    Value *result = enters(block, isChanged);
    return values[isChanged][&block] = result;
  }

  /// Notes that the runs differ if `value` does, where the original `runs`.
  void observe(InRun value, Value *runs) {
    Value *original = value(false), *changed = value(true);
    Type *type = original->getType();
    if (original == changed)
      return;
    Value *differ = type->isIntOrPtrTy() || type->isFloatingPointTy()
                        ? format::differs(builder, original, changed)
                        : builder.getTrue();
    differs = builder.CreateLogicalOr(differs,
                                      builder.CreateLogicalAnd(runs, differ));
  }

  bool isUsedOutside(Instruction &step) const {
    return any_of(step.uses(), [&](const Use &use) {
      auto *user = cast<Instruction>(use.getUser());
      if (auto *phi = dyn_cast<PHINode>(user))
        return !blocks.contains(phi->getIncomingBlock(use));
      return !steps.contains(user) &&
             (!added.contains(user) || markers.contains(user));
    });
  }

  void observeStep(Instruction &step) {
    BasicBlock &block = *step.getParent();
    SmallVector<Value *> seen;
    if (isPure(step) || isa<PHINode>(step)) {
      if (!isUsedOutside(step))
        return;
      seen.push_back(&step);
    } else if (isa<BranchInst, SwitchInst>(step)) {
      return;
    } else {
      append_range(seen, step.operand_values());
    }
    if (affected.contains(&block) && observedBlocks.insert(&block).second)
      observe([&](bool isChanged) { return reaches(block, isChanged); },
              builder.getTrue());
    for (Value *value : seen)
      if (mayDiffer(value))
        observe([&](bool isChanged) { return valueOf(value, isChanged); },
                reaches(block, false));
  }

  void observeExit(BasicBlock &exit) {
    bool isAffected = any_of(predecessors(&exit), [&](BasicBlock *from) {
      return affected.contains(from->getTerminator());
    });
    if (isAffected)
      observe([&](bool isChanged) { return enters(exit, isChanged); },
              builder.getTrue());
    for (PHINode &phi : exit.phis())
      if (isAffected || any_of(phi.incoming_values(),
                               [&](Value *value) { return mayDiffer(value); }))
        observe([&](bool isChanged) { return incoming(phi, isChanged); },
                enters(exit, false));
  }

  IRBuilderBase &builder;
  SelectInst &marker;
  const InstructionSet &markers, &added;
  BasicBlock &first;
  SetVector<BasicBlock *> blocks;
  SetVector<Instruction *> steps;
  /// The values, and the blocks, for which the two runs may differ.
  DenseSet<const Value *> affected;
  DenseSet<const BasicBlock *> observedBlocks;
  /// For each run; a block stands for whether it is reached.
  std::array<DenseMap<const Value *, Value *>, 2> values;
  Value *differs;
};

} // namespace

Value *emitDivergence(IRBuilderBase &builder, SelectInst &marker,
                      const InstructionSet &markers,
                      const InstructionSet &added) {
  return Divergence(builder, marker, markers, added).emit();
}

} // namespace covpath::prove
