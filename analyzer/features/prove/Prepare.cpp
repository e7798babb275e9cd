// Rewrites a function of a map's bitcode into the form that the prover reads.

#include "prove/Prepare.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace covpath::prove {
namespace {

constexpr StringLiteral arbitraryName = "covpath.arbitrary";

/// An unset value is a call and not `undef`, which promotion would fold away.
void storeArbitrary(AllocaInst &local, Instruction *before, bool isPoison) {
  IRBuilder<> builder(before);
  builder.CreateStore(
      emitArbitrary(builder, local.getAllocatedType(), isPoison), &local);
}

/// A second return may change every local. One that is written after the first
/// return is then indeterminate.
void forgetAfter(CallBase &call, ArrayRef<AllocaInst *> locals) {
  BasicBlock *after =
      isa<InvokeInst>(call)
          ? ir::splitEdge(call, 0)
          : call.getParent()->splitBasicBlock(call.getNextNode());
  SmallPtrSet<const Value *, 16> written;
  for (BasicBlock *block : depth_first(after))
    for (Instruction &instruction : *block)
      if (auto *store = dyn_cast<StoreInst>(&instruction))
        written.insert(store->getPointerOperand());
  for (AllocaInst *local : locals)
    storeArbitrary(*local, &after->front(), written.contains(local));
}

void makeArbitraryWhileUnset(Function &function,
                             ArrayRef<AllocaInst *> locals) {
  SmallVector<CallBase *> setjmps;
  for (Instruction &instruction : instructions(function))
    if (ir::returnsTwice(instruction))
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
}

} // namespace

ir::NodeStarts prepare(Function &function) {
  for (Instruction &instruction : instructions(function))
    instruction.dropDbgRecords();
  EliminateUnreachableBlocks(function, nullptr, /*KeepOneInputPHIs=*/true);
  SmallVector<AllocaInst *> locals = ir::localsOf(function);
  ir::NodeStarts starts = ir::placeNodes(function);
  ir::promoteLocals(function, locals, [&](ArrayRef<AllocaInst *> promoted) {
    makeArbitraryWhileUnset(function, promoted);
  });
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (call->use_empty() && isArbitraryValue(*call))
        call->eraseFromParent();
  return starts;
}

Value *emitArbitrary(IRBuilderBase &builder, Type *type, bool isPoison) {
  return builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          arbitraryName, type, builder.getInt1Ty()),
      builder.getInt1(isPoison));
}

bool isArbitraryValue(const CallBase &call) {
  return call.getCalledOperand()->getName() == arbitraryName;
}

const CallBase *asFunctionCall(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call || call->isInlineAsm() || isArbitraryValue(*call))
    return nullptr;
  const Function *callee = call->getCalledFunction();
  return callee && callee->isIntrinsic() ? nullptr : call;
}

uint32_t relativeLine(const Instruction &instruction) {
  const DISubprogram *function = instruction.getFunction()->getSubprogram();
  const DebugLoc &place = instruction.getDebugLoc();
  return function && place && place.getLine() > function->getLine()
             ? place.getLine() - function->getLine()
             : 0;
}

Function *sizeBeside(const Function &empty) {
  StringRef name = empty.getName();
  return name.starts_with("_ZNKSt") && name.consume_back("5emptyEv")
             ? empty.getParent()->getFunction((name + "4sizeEv").str())
             : nullptr;
}

} // namespace covpath::prove
