// Restores the tail calls that markers have blocked.

#include "probes/TailCalls.h"

#include "probes/Markers.h"
#include "support/Compat.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace covpath::pass {
namespace {

/// The end markers that alone keep `call` from being a tail call.
SmallVector<CallInst *, 2> markersBeforeReturn(CallInst &call) {
  SmallVector<CallInst *, 2> markers;
  const Value *result = &call;
  unsigned jumps = 0;
  for (Instruction *at = call.getNextNode();;) {
    auto *jump = dyn_cast<BranchInst>(at);
    if (jump && jump->isUnconditional() && jumps++ < 4) {
      for (const PHINode &phi : jump->getSuccessor(0)->phis())
        if (phi.getIncomingValueForBlock(jump->getParent()) == result)
          result = &phi;
      at = firstAfterPhis(*jump->getSuccessor(0));
      continue;
    }
    if (const auto *ret = dyn_cast<ReturnInst>(at);
        ret && (!ret->getReturnValue() || ret->getReturnValue() == result))
      return markers;
    if (tailCallIdOf(*at))
      markers.push_back(cast<CallInst>(at));
    else if (!at->isLifetimeStartOrEnd() && !at->isDebugOrPseudoInst())
      return {};
    at = at->getNextNode();
  }
}

/// Deep recursion may rely on a tail call, so the end of the call is recorded
/// before it.
void restoreTailCall(CallInst &call) {
  SmallVector<CallInst *, 2> markers = markersBeforeReturn(call);
  if (markers.empty())
    return;
  IRBuilder<> builder(&call);
  for (const CallInst *marker : markers)
    emitMarker(builder, {tailCallIdOf(*marker)});
  BasicBlock &block = *call.getParent();
  if (BasicBlock *next = block.getSingleSuccessor())
    next->removePredecessor(&block, /*KeepOneInputPHIs=*/true);
  while (call.getNextNode())
    block.back().eraseFromParent();
  builder.SetInsertPoint(&block);
  if (block.getParent()->getReturnType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(&call);
}

} // namespace

void restoreTailCalls(Function &function) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (call->isTailCall() && !isa<IntrinsicInst>(call) &&
          !call->isInlineAsm() && !isMarker(*call))
        calls.push_back(call);
  for (CallInst *call : calls)
    restoreTailCall(*call);
  if (!calls.empty())
    EliminateUnreachableBlocks(function);
}

} // namespace covpath::pass
