// The calls that stand for probes while the optimiser runs.

#include "probes/Markers.h"

#include "support/Symbols.h"

#include "llvm/IR/Module.h"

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
    SmallVector<Type *, 4> types;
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
        setNotCaptured(parameter);
  }
  CallInst *call = builder.CreateCall(marker, arguments);
  call->addFnAttr(Attribute::get(module.getContext(), "call-inline-cost", "0"));
  return call;
}

} // namespace

void emitMarker(IRBuilder<> &builder, const Marker &marker) {
  emitCall(builder, markerName,
           {marker.base, marker.number ? marker.number : builder.getInt64(0),
            builder.getInt32(marker.ways),
            marker.frame
                ? marker.frame
                : ConstantPointerNull::get(bytePointer(builder.getContext()))});
}

void emitEndMarker(IRBuilder<> &builder, uint32_t id, uint32_t tailCallId) {
  // Merged markers would take their ids from phis, which a tail call is above.
  emitCall(builder, endMarkerName,
           {builder.getInt64(id), builder.getInt64(tailCallId)})
      ->setCannotMerge();
}

bool isMarker(const Instruction &instruction) {
  StringRef name = calleeName(&instruction);
  return name == markerName || name == endMarkerName;
}

Marker readMarker(const Instruction &marker) {
  Marker read{marker.getOperand(0)};
  if (tailCallIdOf(marker))
    return read;
  if (!isa<Constant>(marker.getOperand(3)))
    read.frame = marker.getOperand(3);
  const auto *base = dyn_cast<ConstantInt>(read.base);
  const auto *number = dyn_cast<ConstantInt>(marker.getOperand(1));
  if (number && base) {
    read.base = ConstantInt::get(base->getType(),
                                 base->getValue() + number->getValue());
  } else if (!number || !number->isZero()) {
    const auto *ways = dyn_cast<ConstantInt>(marker.getOperand(2));
    read.number = marker.getOperand(1);
    read.ways = ways ? ways->getZExtValue() : 0;
  }
  return read;
}

Value *tailCallIdOf(const Instruction &instruction) {
  return calleeName(&instruction) == endMarkerName ? instruction.getOperand(1)
                                                   : nullptr;
}

bool hasMarkers(const Module &module) {
  return module.getFunction(markerName) || module.getFunction(endMarkerName);
}

void removeMarkerDeclarations(Module &module) {
  for (StringRef name : {markerName, endMarkerName})
    if (Function *marker = module.getFunction(name))
      marker->eraseFromParent();
}

} // namespace covpath::pass
