// Ties an instrumented module to the runtime, with no help from the link line.

#include "link/Linkage.h"

#include "format/Files.h"
#include "link/Constructors.h"
#include "link/Writer.h"
#include "map/MapWriter.h"

#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace covpath::pass {
namespace {

constexpr StringLiteral seenName = "covpath.seen";
constexpr StringLiteral mapName = "covpath.map";
constexpr StringLiteral descriptorName = "covpath.module";

Constant *seenBytes(LLVMContext &context, uint32_t idCount) {
  return Constant::getNullValue(
      ArrayType::get(Type::getInt8Ty(context), idCount + 1));
}

uint64_t idOf(StringRef map) {
  format::MapHeader header{};
  std::memcpy(&header, map.data(), sizeof(header));
  return header.id;
}

/// The new value may have another type.
void replaceGlobal(GlobalVariable &old, Constant *value) {
  GlobalVariable *global =
      addGlobal(*old.getParent(), "", value, old.isConstant());
  global->copyAttributesFrom(&old);
  global->takeName(&old);
  old.replaceAllUsesWith(ConstantExpr::getPointerCast(global, old.getType()));
  old.eraseFromParent();
}

} // namespace

GlobalVariable *addGlobal(Module &module, StringRef name, Constant *value,
                          bool isConstant) {
  auto *global = new GlobalVariable(module, value->getType(), isConstant,
                                    GlobalValue::InternalLinkage, value, name);
  hideFromSanitizers(*global);
  return global;
}

void linkToRuntime(Module &module, StringRef map, StringRef functionTable,
                   uint32_t idCount) {
  LLVMContext &context = module.getContext();
  IRBuilder<> constants(context);
  GlobalVariable *seen =
      addGlobal(module, seenName, seenBytes(context, idCount));
  GlobalVariable *mapBytes = addGlobal(
      module, mapName,
      ConstantDataArray::getString(context, map, /*AddNull=*/false), true);
  mapBytes->setSection(abi::mapSection);
  mapBytes->setAlignment(Align(format::mapAlignment));

  GlobalVariable *functions = addGlobal(
      module, "covpath.functions",
      ConstantDataArray::getString(context, functionTable, false), true);
  functions->setAlignment(Align(alignof(abi::FunctionEntry)));

  Constant *null = Constant::getNullValue(bytePointer(constants.getContext()));
  auto address = [&](Constant *global) {
    return ConstantExpr::getPointerCast(global, null->getType());
  };
  GlobalVariable *descriptor = addGlobal(
      module, descriptorName,
      ConstantStruct::get(descriptorType(context),
                          {null, null, address(seen), address(mapBytes),
                           constants.getInt64(map.size()),
                           constants.getInt64(idOf(map)),
                           constants.getInt32(idCount), constants.getInt32(0),
                           constants.getInt64(0), null, address(functions)}));
  descriptor->setSection(abi::moduleSection);
  descriptor->setAlignment(Align(alignof(abi::Module)));
  // This also keeps them from `--gc-sections`.
  appendToUsed(module, {descriptor, mapBytes, seen});
  addConstructors(module);
}

Constant *descriptorAddress(Module &module) {
  return ConstantExpr::getPointerCast(module.getNamedGlobal(descriptorName),
                                      bytePointer(module.getContext()));
}

GlobalVariable &seenArray(Module &module) {
  return *module.getNamedGlobal(seenName);
}

uint32_t idCountOf(Module &module) {
  return seenArray(module).getValueType()->getArrayNumElements() - 1;
}

void addBundles(Module &module, ArrayRef<format::Bundle> bundles) {
  if (bundles.empty())
    return;
  LLVMContext &context = module.getContext();
  uint32_t idCount = bundles.back().firstId + bundles.back().idCount;
  GlobalVariable &mapBytes = *module.getNamedGlobal(mapName);
  std::string map = withBundles(
      cast<ConstantDataArray>(mapBytes.getInitializer())->getRawDataValues(),
      bundles);
  replaceGlobal(mapBytes,
                ConstantDataArray::getString(context, map, /*AddNull=*/false));
  replaceGlobal(seenArray(module), seenBytes(context, idCount));

  GlobalVariable &descriptor = *module.getNamedGlobal(descriptorName);
  SmallVector<Constant *> fields;
  for (Value *field : descriptor.getInitializer()->operands())
    fields.push_back(cast<Constant>(field));
  IRBuilder<> constants(context);
  fields[abi::MapSizeField] = constants.getInt64(map.size());
  fields[abi::MapIdField] = constants.getInt64(idOf(map));
  fields[abi::IdCountField] = constants.getInt32(idCount);
  descriptor.setInitializer(
      ConstantStruct::get(descriptorType(context), fields));
}

Function &hookCaller(Module &module) {
  if (Function *existing = module.getFunction("covpath.hook"))
    return *existing;
  IRBuilder<> types(module.getContext());
  Writer writer(module, "covpath.hook",
                {types.getInt32Ty(), bytePointer(types.getContext()),
                 types.getInt64Ty()});
  GlobalVariable *descriptor = module.getNamedGlobal(descriptorName);
  Value *hook = writer.entryIn(descriptor, abi::HookField);
  BasicBlock *done = writer.block();
  writer.require(hook, done);
  writer.call(writer.getVoidTy(), hook,
              {writer.function.getArg(0), writer.function.getArg(1),
               writer.function.getArg(2)});
  writer.CreateBr(done);
  writer.SetInsertPoint(done);
  writer.CreateRetVoid();
  return writer.function;
}

void emitHook(IRBuilder<> &builder, abi::Hook hook, Value *data, Value *count) {
  Type *i64 = builder.getInt64Ty();
  builder.CreateCall(
      &hookCaller(*builder.GetInsertBlock()->getModule()),
      {builder.getInt32(hook),
       builder.CreatePointerCast(data, bytePointer(builder.getContext())),
       count->getType()->isPointerTy()
           ? builder.CreatePtrToInt(count, i64)
           : builder.CreateZExtOrTrunc(count, i64)});
}

Function &emitRecorder(Module &module) {
  LLVMContext &context = module.getContext();
  Writer writer(module, "covpath.record",
                {Type::getInt32Ty(context), bytePointer(context)});
  writer.function.setCallingConv(preservingConvention(module));
  Value *id = writer.function.getArg(0), *frame = writer.function.getArg(1);
  GlobalVariable *descriptor = module.getNamedGlobal(descriptorName);
  // A pointer, and not a symbol: lazy binding would overwrite registers.
  Value *record = writer.entryIn(descriptor, abi::RecordField);
  BasicBlock *early = writer.block();
  writer.require(record, early);
  writer.call(writer.getVoidTy(), record, {id, frame, descriptor})
      ->setCallingConv(preservingConvention(module));
  writer.CreateRetVoid();

  writer.SetInsertPoint(early);
  writer.CreateStore(
      writer.getInt8(1),
      writer.CreateGEP(
          writer.getInt8Ty(),
          writer.CreatePointerCast(&seenArray(module), writer.pointer), id));
  writer.CreateStore(writer.getInt64(1),
                     writer.field(descriptor, abi::RanEarlyField));
  writer.CreateRetVoid();
  return writer.function;
}

} // namespace covpath::pass
