// Rewrites a function of a map's bitcode into the form that the prover reads.

#include "prove/Prepare.h"

#include "format/Anchors.h"
#include "format/SecondReturns.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace covpath::prove {
namespace {

constexpr StringLiteral arbitraryName = "covpath.arbitrary";

uint32_t numberAt(const MDNode &anchor, unsigned index) {
  return mdconst::extract<ConstantInt>(anchor.getOperand(index))
      ->getZExtValue();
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

/// The value that a select or the jump from a last operand decides by; null for
/// a decision that branches.
Value *unbranchedCondition(Instruction &decision) {
  if (isa<SelectInst>(decision))
    return decision.getOperand(0);
  Value *condition = nullptr;
  if (auto *jump = dyn_cast<BranchInst>(&decision);
      jump && jump->isUnconditional())
    for (PHINode &phi : jump->getSuccessor(0)->phis())
      if (phi.getType()->isIntegerTy(1))
        condition = phi.getIncomingValueForBlock(jump->getParent());
  return condition;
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

/// An unset value is a call and not `undef`, which promotion would fold away.
/// Its argument says whether it may also differ from one use to the next.
void storeArbitrary(AllocaInst &local, Instruction *before, bool isPoison) {
  IRBuilder<> builder(before);
  Type *type = local.getAllocatedType();
  FunctionCallee source = local.getModule()->getOrInsertFunction(
      arbitraryName, type, builder.getInt1Ty());
  builder.CreateStore(builder.CreateCall(source, builder.getInt1(isPoison)),
                      &local);
}

/// A second return may change every local. One that is written after the first
/// return is then indeterminate.
void forgetAfter(CallBase &call, ArrayRef<AllocaInst *> locals) {
  BasicBlock *after =
      isa<InvokeInst>(call)
          ? splitEdge(call, 0)
          : call.getParent()->splitBasicBlock(call.getNextNode());
  SmallPtrSet<const Value *, 16> written;
  for (BasicBlock *block : depth_first(after))
    for (Instruction &instruction : *block)
      if (auto *store = dyn_cast<StoreInst>(&instruction))
        written.insert(store->getPointerOperand());
  for (AllocaInst *local : locals)
    storeArbitrary(*local, &after->front(), written.contains(local));
}

void promoteLocals(Function &function, ArrayRef<AllocaInst *> locals) {
  SmallVector<CallBase *> setjmps;
  for (Instruction &instruction : instructions(function))
    if (returnsTwice(instruction))
      setjmps.push_back(cast<CallBase>(&instruction));
  for (CallBase *call : setjmps)
    forgetAfter(*call, locals);
  for (AllocaInst *local : locals) {
    for (User *user : to_vector(local->users()))
      if (auto *marker = cast<Instruction>(user);
          marker->isLifetimeStartOrEnd())
        storeArbitrary(*local, marker, /*isPoison=*/true);
    storeArbitrary(*local, local->getNextNode(), /*isPoison=*/true);
  }
  DominatorTree dominators(function);
  PromoteMemToReg(locals, dominators);
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (call->use_empty() && isArbitraryValue(*call))
        call->eraseFromParent();
}

} // namespace

NodeStarts placeNodes(Function &function) {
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
  return starts;
}

NodeStarts prepare(Function &function) {
  for (Instruction &instruction : instructions(function))
    instruction.dropDbgRecords();
  EliminateUnreachableBlocks(function, nullptr, /*KeepOneInputPHIs=*/true);
  SmallVector<AllocaInst *> locals;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction))
      if (local->isStaticAlloca() && isAllocaPromotable(local))
        locals.push_back(local);
  NodeStarts starts = placeNodes(function);
  promoteLocals(function, locals);
  return starts;
}

bool isArbitraryValue(const CallBase &call) {
  return call.getCalledOperand()->getName() == arbitraryName;
}

bool returnsTwice(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call &&
         (call->hasFnAttr(Attribute::ReturnsTwice) ||
          call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp ||
          format::isKnownToReturnTwice(call->getCalledOperand()->getName()));
}

} // namespace covpath::prove
