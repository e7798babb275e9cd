// Replaces markers with probes, once the optimiser has finished.

#include "probes/Expand.h"

#include "link/Linkage.h"
#include "probes/Bundler.h"
#include "probes/Markers.h"
#include "probes/TailCalls.h"
#include "support/Target.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace covpath::pass {
namespace {

SmallVector<Instruction *> markersOf(Function &function) {
  return to_vector(
      make_pointer_range(make_filter_range(instructions(function), isMarker)));
}

/// Also in one call, where `always_inline` has mixed several.
bool areOnOneLine(const Instruction &first, const Instruction &second) {
  const DILocation *a = first.getDebugLoc(), *b = second.getDebugLoc();
  return a && b && a->getLine() != 0 && a->getLine() == b->getLine() &&
         a->getFile() == b->getFile() && a->getInlinedAt() == b->getInlinedAt();
}

/// Without optimisation, each value that lives across a probe goes through the
/// stack. So a marker moves out of its expression, but never off its line.
void leaveExpression(Instruction &marker) {
  auto *number = dyn_cast_or_null<LoadInst>(readMarker(marker).number);
  Instruction *first =
      number && number->getNextNode() == &marker ? number : &marker;
  Instruction *next = marker.getNextNode(), *place = first;
  if (auto *store = dyn_cast<StoreInst>(next);
      store && store->getValueOperand() == marker.getPrevNode() &&
      isa<CallInst>(marker.getPrevNode()) &&
      isa<AllocaInst>(store->getPointerOperand())) {
    marker.moveAfter(store);
    return;
  }
  for (Instruction *earlier = first->getPrevNode();
       earlier && areOnOneLine(*earlier, marker) &&
       !earlier->mayHaveSideEffects() &&
       !isa<CallBase, PHINode, AllocaInst>(earlier) && !earlier->isEHPad() &&
       !is_contained(marker.operands(), earlier);
       earlier = earlier->getPrevNode())
    place = earlier;
  if (place == first)
    return;
  first->moveBefore(before(*place));
  marker.moveBefore(before(*place));
}

void expand(Instruction &call, GlobalVariable &seen, Function &recorder) {
  Marker marker = readMarker(call);
  IRBuilder<> builder(&call);
  Type *byte = builder.getInt8Ty();
  Value *address = builder.CreateGEP(
      byte, builder.CreatePointerCast(&seen, pointerTo(byte)), marker.base);
  LoadInst *flag = builder.CreateLoad(
      byte, marker.number ? builder.CreateGEP(byte, address, marker.number)
                          : address);
  hideFromSanitizers(*flag);
  Instruction *cold = SplitBlockAndInsertIfThen(
      builder.CreateIsNull(flag), before(call), /*Unreachable=*/false,
      MDBuilder(call.getContext()).createBranchWeights(1, (1U << 20) - 1));
  builder.SetInsertPoint(cold);
  // Without optimisation, blocks keep their order, and a load beats a spill.
  if (Function &function = *call.getFunction(); function.hasOptNone()) {
    cold->getParent()->moveAfter(&function.back());
    if (auto *load = dyn_cast_or_null<LoadInst>(marker.number);
        load && load->getParent() == flag->getParent() &&
        none_of(make_range(load->getIterator(), flag->getIterator()),
                std::mem_fn(&Instruction::mayWriteToMemory)))
      marker.number = builder.Insert(load->clone());
  }
  Value *frame = marker.frame ? marker.frame : emitFrameAddress(builder);
  Value *id = marker.number ? builder.CreateAdd(marker.number, marker.base)
                            : marker.base;
  CallInst *record = builder.CreateCall(
      &recorder, {builder.CreateTrunc(id, builder.getInt32Ty()), frame});
  record->setCallingConv(recorder.getCallingConv());
  hideFromSanitizers(*record);
  call.eraseFromParent();
}

/// The optimiser inferred these from the markers. They do not hold for the
/// probes, and link-time optimisation would rely on them.
void dropInferredEffects(Function &function) {
  dropMemoryEffects(function);
  function.removeFnAttr(Attribute::NoSync);
  function.removeFnAttr(Attribute::Speculatable);
}

} // namespace

bool expandMarkers(Module &module) {
  if (!hasMarkers(module))
    return false;
  SmallVector<Function *> marked;
  BundleTable bundles(idCountOf(module));
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    dropInferredEffects(function);
    if (none_of(instructions(function), isMarker))
      continue;
    marked.push_back(&function);
    restoreTailCalls(function);
    if (function.hasOptNone())
      for (Instruction *marker : markersOf(function))
        leaveExpression(*marker);
    else
      bundleMarkers(function, bundles);
  }
  addBundles(module, bundles.all());

  GlobalVariable &seen = seenArray(module);
  Function &recorder = emitRecorder(module);
  for (Function *function : marked) {
    // Splitting a block from its end moves each instruction only once.
    SmallVector<Instruction *> markers = markersOf(*function);
    for (Instruction *marker : reverse(markers))
      expand(*marker, seen, recorder);
  }
  removeMarkerDeclarations(module);
  return true;
}

} // namespace covpath::pass
