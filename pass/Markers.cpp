// The calls that stand for probes while the optimiser runs.

#include "Markers.h"

#include "Linkage.h"
#include "Symbols.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace covpath::pass {
namespace {

constexpr StringLiteral markerName = "covpath.marker";
constexpr StringLiteral endMarkerName = "covpath.end";

CallInst *emitCall(IRBuilder<> &builder, StringRef name,
                   ArrayRef<Value *> arguments) {
  Module &module = *builder.GetInsertBlock()->getModule();
  Function *marker = module.getFunction(name);
  if (!marker) {
    SmallVector<Type *, 3> types;
    for (const Value *argument : arguments)
      types.push_back(argument->getType());
    marker =
        Function::Create(FunctionType::get(builder.getVoidTy(), types, false),
                         GlobalValue::ExternalLinkage, name, module);
    marker->setOnlyAccessesInaccessibleMemory();
    for (Attribute::AttrKind kind :
         {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoSync,
          Attribute::NoFree, Attribute::NoCallback})
      marker->addFnAttr(kind);
    for (Argument &parameter : marker->args())
      if (parameter.getType()->isPointerTy())
        parameter.addAttr(Attribute::NoCapture);
  }
  CallInst *call = builder.CreateCall(marker, arguments);
  call->addFnAttr(Attribute::get(module.getContext(), "call-inline-cost", "0"));
  return call;
}

bool isMarker(const Instruction &instruction) {
  StringRef name = calleeName(&instruction);
  return name == markerName || name == endMarkerName;
}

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
      at = jump->getSuccessor(0)->getFirstNonPHI();
      continue;
    }
    if (const auto *ret = dyn_cast<ReturnInst>(at);
        ret && (!ret->getReturnValue() || ret->getReturnValue() == result))
      return markers;
    if (calleeName(at) == endMarkerName)
      markers.push_back(cast<CallInst>(at));
    else if (!at->isLifetimeStartOrEnd())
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
    emitMarker(builder, 0, marker->getArgOperand(1));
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

void expand(CallInst &marker, GlobalVariable &seen, Function &recorder) {
  LLVMContext &context = marker.getContext();
  IRBuilder<> builder(&marker);
  bool isEnd = calleeName(&marker) == endMarkerName;
  Value *base = marker.getArgOperand(0);
  Value *number = isEnd ? builder.getInt64(0) : marker.getArgOperand(1);
  Type *byte = builder.getInt8Ty();
  LoadInst *flag = builder.CreateLoad(
      byte,
      builder.CreateGEP(byte, builder.CreateGEP(byte, &seen, base), number));
  flag->setNoSanitizeMetadata();
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      builder.CreateIsNull(flag), &marker, /*Unreachable=*/false,
      MDBuilder(context).createUnlikelyBranchWeights()));
  // This address names the machine's frame, whatever was inlined into it.
  Value *frame = isEnd ? nullptr : marker.getArgOperand(2);
  if (!frame || isa<Constant>(frame))
    frame = builder.CreateIntrinsic(Intrinsic::addressofreturnaddress,
                                    {builder.getPtrTy()}, {});
  Value *id = builder.CreateTrunc(builder.CreateAdd(number, base),
                                  builder.getInt32Ty());
  CallInst *call = builder.CreateCall(&recorder, {id, frame});
  call->setCallingConv(recorder.getCallingConv());
  call->setNoSanitizeMetadata();
  marker.eraseFromParent();
}

/// The optimiser inferred these from the markers. They do not hold for the
/// probes, and link-time optimisation would rely on them.
void dropInferredEffects(Function &function) {
  function.removeFnAttr(Attribute::Memory);
  function.removeFnAttr(Attribute::NoSync);
  function.removeFnAttr(Attribute::Speculatable);
}

} // namespace

void emitMarker(IRBuilder<> &builder, uint32_t base, Value *number,
                Value *frame) {
  emitCall(builder, markerName,
           {builder.getInt64(base), number ? number : builder.getInt64(0),
            frame ? frame : ConstantPointerNull::get(builder.getPtrTy())});
}

void emitEndMarker(IRBuilder<> &builder, uint32_t id, uint32_t tailCallId) {
  // Merged markers would take their ids from phis, which a tail call is above.
  emitCall(builder, endMarkerName,
           {builder.getInt64(id), builder.getInt64(tailCallId)})
      ->setCannotMerge();
}

bool expandMarkers(Module &module) {
  if (!module.getFunction(markerName) && !module.getFunction(endMarkerName))
    return false;
  GlobalVariable &seen = seenArray(module);
  Function &recorder = emitRecorder(module);
  for (Function &function : make_early_inc_range(module)) {
    if (function.isDeclaration())
      continue;
    dropInferredEffects(function);
    if (none_of(instructions(function), isMarker))
      continue;
    restoreTailCalls(function);
    SmallVector<CallInst *> markers;
    for (Instruction &instruction : instructions(function))
      if (isMarker(instruction))
        markers.push_back(cast<CallInst>(&instruction));
    // Splitting a block from its end moves each instruction only once.
    for (CallInst *marker : reverse(markers))
      expand(*marker, seen, recorder);
  }
  for (StringRef name : {markerName, endMarkerName})
    if (Function *marker = module.getFunction(name))
      marker->eraseFromParent();
  return true;
}

} // namespace covpath::pass
