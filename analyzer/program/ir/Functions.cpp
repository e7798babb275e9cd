// What the prover and the generator both ask of a function, and do to it.

#include "ir/Functions.h"

#include "format/Mutations.h"
#include "format/SecondReturns.h"
#include "format/Vectors.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace covpath::ir {
namespace {

uint32_t numberAt(const MDNode &anchor, unsigned index) {
  return mdconst::extract<ConstantInt>(anchor.getOperand(index))
      ->getZExtValue();
}

/// The value that a select or the jump from a last operand decides by; null for
/// a decision that branches.
Value *unbranchedCondition(Instruction &decision) {
  auto *jump = dyn_cast<BranchInst>(&decision);
  Use *use = isa<SelectInst>(decision) || (jump && jump->isUnconditional())
                 ? format::conditionUse(decision)
                 : nullptr;
  return use ? use->get() : nullptr;
}

void placeEmptyNodes(Instruction &decision, const MDNode &anchor,
                     NodeStarts &starts) {
  Instruction *branch = &decision;
  if (Value *condition = unbranchedCondition(decision)) {
    BasicBlock *head = decision.getParent();
    Instruction *ifTrue = nullptr, *ifFalse = nullptr;
    SplitBlockAndInsertIfThenElse(condition, &decision, &ifTrue, &ifFalse);
    branch = head->getTerminator();
  }
  for (unsigned index = 0; index + 1 < anchor.getNumOperands(); index += 2)
    starts[splitEdge(*branch, numberAt(anchor, index))] =
        numberAt(anchor, index + 1);
}

} // namespace

bool isCoroutine(const Function &function) {
  // The second is clang 14's spelling.
  return function.isPresplitCoroutine() ||
         function.hasFnAttribute("coroutine.presplit");
}

bool returnsTwice(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call &&
         (call->hasFnAttr(Attribute::ReturnsTwice) ||
          call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp ||
          format::isKnownToReturnTwice(call->getCalledOperand()->getName()));
}

StringRef externalCallee(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  return callee && callee->isDeclaration() ? callee->getName() : "";
}

BasicBlock *splitEdge(Instruction &terminator, unsigned index) {
  BasicBlock *from = terminator.getParent(),
             *to = terminator.getSuccessor(index);
  BasicBlock *between =
      BasicBlock::Create(to->getContext(), "", to->getParent());
  BranchInst::Create(to, between);
  for (PHINode &phi : to->phis())
    phi.setIncomingBlock(phi.getBasicBlockIndex(from), between);
  terminator.setSuccessor(index, between);
  return between;
}

NodeStarts placeNodes(Function &function, bool withOperandOutcomes) {
  SmallVector<Instruction *> all(make_pointer_range(instructions(function)));
  NodeStarts starts;
  for (Instruction *instruction : all) {
    if (!instruction->hasMetadataOtherThanDebugLoc())
      continue;
    if (const MDNode *anchor = instruction->getMetadata(format::nodeAnchor))
      starts[instruction->getParent()->splitBasicBlock(instruction)] =
          numberAt(*anchor, 0);
    if (const MDNode *anchor = instruction->getMetadata(format::edgeAnchor))
      placeEmptyNodes(*instruction, *anchor, starts);
  }
  if (withOperandOutcomes)
    for (auto start : placeOperandOutcomes(function))
      starts.insert(start);
  return starts;
}

NodeStarts placeOperandOutcomes(Function &function) {
  NodeStarts starts;
  for (BasicBlock *block : to_vector(make_pointer_range(function))) {
    Instruction &jump = *block->getTerminator();
    const MDNode *anchor = jump.getMetadata(format::operandAnchor);
    Value *operand = anchor ? unbranchedCondition(jump) : nullptr;
    if (!operand)
      continue;
    std::array<Instruction *, 2> arms{};
    SplitBlockAndInsertIfThenElse(operand, &jump, arms.data(), &arms[1]);
    for (auto [outcome, arm] : enumerate(arms))
      starts[arm->getParent()] =
          format::operandOutcome(numberAt(*anchor, 0), outcome);
  }
  return starts;
}

DenseMap<uint64_t, Instruction *> sitesIn(Function &function) {
  DenseMap<uint64_t, Instruction *> sites;
  for (Instruction &step : instructions(function))
    if (const MDNode *anchor = step.getMetadata(format::siteAnchor))
      for (unsigned index = 0; index < anchor->getNumOperands(); ++index)
        sites[numberAt(*anchor, index)] = &step;
  return sites;
}

SmallVector<AllocaInst *> localsOf(Function &function) {
  SmallVector<AllocaInst *> locals;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction))
      if (local->isStaticAlloca())
        locals.push_back(local);
  return locals;
}

void promoteLocals(Function &function, SmallVector<AllocaInst *> locals,
                   function_ref<void(ArrayRef<AllocaInst *>)> initialise) {
  erase_if(locals, std::not_fn(isAllocaPromotable));
  if (initialise)
    initialise(locals);
  DominatorTree dominators(function);
  PromoteMemToReg(locals, dominators);
}

} // namespace covpath::ir
