// Ties an instrumented module to the runtime, with no help from the link line.

#include "Linkage.h"

#include "Compat.h"
#include "MapWriter.h"
#include "format/Abi.h"
#include "format/Files.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;

namespace covpath::pass {
namespace {

constexpr StringLiteral seenName = "covpath.seen";
constexpr StringLiteral mapName = "covpath.map";
constexpr StringLiteral descriptorName = "covpath.module";

StructType *descriptorType(LLVMContext &context) {
  Type *pointer = bytePointer(context);
  Type *i32 = Type::getInt32Ty(context), *i64 = Type::getInt64Ty(context);
  static_assert(sizeof(abi::Module) == 80);
  return StructType::get(context, {pointer, pointer, pointer, pointer, i64, i64,
                                   i32, i32, i64, pointer, pointer});
}

/// The runtime lies beside covpath.so, and this library in a folder below.
std::string runtimePath() {
  Dl_info plugin{};
  SmallString<256> path;
  if (dladdr(reinterpret_cast<void *>(&runtimePath), &plugin) != 0 &&
      !sys::fs::real_path(plugin.dli_fname, path))
    path.resize(sys::path::parent_path(sys::path::parent_path(path)).size());
  sys::path::append(path, abi::runtimeLibrary);
  return std::string(path);
}

GlobalVariable *addGlobal(Module &module, StringRef name, Constant *value,
                          bool isConstant = false) {
  auto *global = new GlobalVariable(module, value->getType(), isConstant,
                                    GlobalValue::InternalLinkage, value, name);
  hideFromSanitizers(*global);
  return global;
}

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

/// Writes one small function.
class Writer : public IRBuilder<> {
public:
  Writer(Module &module, StringRef name, ArrayRef<Type *> parameters = {})
      : IRBuilder(module.getContext()), module(module),
        function(*Function::createWithDefaultAttr(
            FunctionType::get(getVoidTy(), parameters, false),
            GlobalValue::InternalLinkage, 0, name, &module)) {
    for (Attribute::AttrKind kind :
         {Attribute::NoUnwind, Attribute::NoInline, Attribute::NoProfile,
          Attribute::NoSanitizeCoverage,
          Attribute::DisableSanitizerInstrumentation})
      function.addFnAttr(kind);
    SetInsertPoint(block());
  }

  BasicBlock *block() {
    return BasicBlock::Create(getContext(), "", &function);
  }

  /// Goes on in a new block if `pointer` is not null, and to `otherwise` if so.
  void require(Value *pointer, BasicBlock *otherwise) {
    BasicBlock *next = block();
    CreateCondBr(CreateIsNull(pointer), otherwise, next);
    SetInsertPoint(next);
  }

  CallInst *call(Type *result, Value *callee,
                 ArrayRef<Value *> arguments = {}) {
    SmallVector<Type *> types;
    for (const Value *argument : arguments)
      types.push_back(argument->getType());
    auto *type = FunctionType::get(result, types, false);
    return CreateCall(type, CreatePointerCast(callee, pointerTo(type)),
                      arguments);
  }

  Value *text(StringRef bytes) {
    return CreatePointerCast(CreateGlobalString(bytes), pointer);
  }

  Value *field(Value *descriptor, abi::ModuleField index) {
    StructType *type = descriptorType(getContext());
    return CreateStructGEP(type, CreatePointerCast(descriptor, pointerTo(type)),
                           index);
  }

  /// A function that the program need not have. A static link does not pull it
  /// in, and a link without libc still succeeds.
  Constant *optional(StringRef name) {
    if (GlobalValue *declared = module.getNamedValue(name))
      return declared;
    return Function::Create(FunctionType::get(getVoidTy(), false),
                            GlobalValue::ExternalWeakLinkage, name, module);
  }

  /// The start or the stop of the section of descriptors.
  Constant *sectionBound(StringRef which) {
    std::string name = ("__" + which + "_" + abi::moduleSection).str();
    auto *bound =
        cast<GlobalVariable>(module.getOrInsertGlobal(name, getInt8Ty()));
    bound->setVisibility(GlobalValue::HiddenVisibility);
    return bound;
  }

  /// Keeps one copy in each program or shared library.
  Function *shared() {
    function.setLinkage(GlobalValue::LinkOnceODRLinkage);
    function.setVisibility(GlobalValue::HiddenVisibility);
    function.setComdat(module.getOrInsertComdat(function.getName()));
    return &function;
  }

  Module &module;
  Function &function;
  PointerType *pointer = bytePointer(getContext());
};

/// Says that the runtime is missing. The flag is exported, so that the
/// libraries of one program share it.
void emitWarning(Writer &writer, const std::string &path, BasicBlock *done) {
  auto *warned = new GlobalVariable(
      writer.module, writer.pointer, false, GlobalValue::LinkOnceAnyLinkage,
      Constant::getNullValue(writer.pointer), "__covpath_warned");
  warned->setComdat(writer.module.getOrInsertComdat(warned->getName()));
  hideFromSanitizers(*warned);
  BasicBlock *first = writer.block();
  writer.CreateCondBr(
      writer.CreateIsNull(writer.CreateLoad(writer.pointer, warned)), first,
      done);
  writer.SetInsertPoint(first);
  writer.CreateStore(writer.CreatePointerCast(warned, writer.pointer), warned);
  std::string text = "covpath: warning: cannot load " + path +
                     "; nothing is recorded. Put it on the library path, or "
                     "link with $(covpath flags --static)\n";
  // A system call works where a static program has no other use for `write`.
  Type *i64 = writer.getInt64Ty();
  auto *type = FunctionType::get(i64, {i64, i64, writer.pointer, i64}, false);
  writer.CreateCall(
      InlineAsm::get(type, "syscall",
                     "={ax},0,{di},{si},{dx},~{rcx},~{r11},~{memory}", true),
      {writer.getInt64(SYS_write), writer.getInt64(STDERR_FILENO),
       writer.text(text), writer.getInt64(text.size())});
  writer.CreateBr(done);
}

/// Uses the runtime if it is linked. Otherwise loads the one that was beside
/// the plugin or, for a program that has moved, one on the library path.
void emitAttach(Writer &writer, BasicBlock *done) {
  Type *pointer = writer.pointer;
  BasicBlock *missing = writer.block();
  auto attachWith = [&](Value *attach, BasicBlock *otherwise) {
    writer.require(attach, otherwise);
    writer.call(writer.getVoidTy(), attach,
                {writer.sectionBound("start"), writer.sectionBound("stop")});
    writer.CreateBr(done);
    writer.SetInsertPoint(otherwise);
  };
  attachWith(writer.optional(abi::attachSymbol), writer.block());
  for (StringRef name : {"dlopen", "dlsym", "dlerror"})
    writer.require(writer.optional(name), missing);
  std::string path = runtimePath();
  for (StringRef library : {StringRef(path), StringRef(abi::runtimeLibrary)}) {
    BasicBlock *next = writer.block();
    Value *handle = writer.call(
        pointer, writer.optional("dlopen"),
        {writer.text(library), writer.getInt32(RTLD_NOW | RTLD_GLOBAL)});
    writer.require(handle, next);
    attachWith(writer.call(pointer, writer.optional("dlsym"),
                           {handle, writer.text(abi::attachSymbol)}),
               next);
  }
  writer.call(pointer, writer.optional("dlerror"));
  writer.CreateBr(missing);
  writer.SetInsertPoint(missing);
  emitWarning(writer, path, done);
}

Function *emitConstructor(Module &module) {
  Writer attach(module, "covpath.attach");
  BasicBlock *done = attach.block();
  emitAttach(attach, done);
  attach.SetInsertPoint(done);
  attach.CreateRetVoid();

  // Loading a library can change errno, which must be 0 when `main` starts.
  Writer writer(module, "__covpath_constructor_v1");
  attach.function.setComdat(writer.shared()->getComdat());
  BasicBlock *noLibc = writer.block();
  writer.require(writer.optional("__errno_location"), noLibc);
  Value *location = writer.call(pointerTo(writer.getInt32Ty()),
                                writer.optional("__errno_location"));
  Value *saved = writer.CreateLoad(writer.getInt32Ty(), location);
  writer.CreateCall(&attach.function);
  writer.CreateStore(saved, location);
  writer.CreateRetVoid();
  writer.SetInsertPoint(noLibc);
  writer.CreateCall(&attach.function);
  writer.CreateRetVoid();
  return &writer.function;
}

Function *emitDestructor(Module &module) {
  Writer writer(module, "__covpath_destructor_v1");
  BasicBlock *done = writer.block();
  Constant *first = writer.sectionBound("start");
  Value *detach =
      writer.CreateLoad(writer.pointer, writer.field(first, abi::DetachField));
  writer.require(detach, done);
  writer.call(writer.getVoidTy(), detach, {first});
  writer.CreateBr(done);
  writer.SetInsertPoint(done);
  writer.CreateRetVoid();
  return writer.shared();
}

} // namespace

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

  // After the sanitizers, which use priority 1, and before the program's own.
  constexpr int priority = 2;
  Function *constructor = emitConstructor(module);
  appendToGlobalCtors(module, constructor, priority, constructor);
  Function *destructor = emitDestructor(module);
  appendToGlobalDtors(module, destructor, priority, destructor);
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
  Value *hook = writer.CreateLoad(writer.pointer,
                                  writer.field(descriptor, abi::HookField));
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

Function &emitRecorder(Module &module) {
  LLVMContext &context = module.getContext();
  Writer writer(module, "covpath.record",
                {Type::getInt32Ty(context), bytePointer(context)});
  writer.function.setCallingConv(CallingConv::PreserveAll);
  Value *id = writer.function.getArg(0), *frame = writer.function.getArg(1);
  GlobalVariable *descriptor = module.getNamedGlobal(descriptorName);
  // A pointer, and not a symbol: lazy binding would overwrite registers.
  Value *record = writer.CreateLoad(writer.pointer,
                                    writer.field(descriptor, abi::RecordField));
  BasicBlock *early = writer.block();
  writer.require(record, early);
  writer.call(writer.getVoidTy(), record, {id, frame, descriptor})
      ->setCallingConv(CallingConv::PreserveAll);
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
