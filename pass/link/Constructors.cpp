// The code that finds the runtime when a program or library is loaded.

#include "link/Constructors.h"

#include "link/Writer.h"
#include "support/Target.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <dlfcn.h>
#include <unistd.h>

using namespace llvm;

namespace covpath::pass {
namespace {

/// The host's runtime lies beside covpath.so. This library lies in a folder
/// below, with a folder for each other processor's runtime.
std::string runtimePath(const cpu::Processor &processor) {
  Dl_info plugin{};
  SmallString<256> path;
  if (dladdr(reinterpret_cast<void *>(&runtimePath), &plugin) != 0 &&
      !sys::fs::real_path(plugin.dli_fname, path)) {
    sys::path::remove_filename(path);
    if (&processor == &cpu::host)
      sys::path::remove_filename(path);
    else
      sys::path::append(path, StringRef(processor.name));
  }
  sys::path::append(path, abi::runtimeLibrary);
  return std::string(path);
}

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
  const cpu::Processor &processor = *processorOf(writer.module);
  writer.CreateCall(
      InlineAsm::get(type, processor.systemCall, processor.constraints, true),
      {writer.getInt64(processor.writeCall), writer.getInt64(STDERR_FILENO),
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
  std::string path = runtimePath(*processorOf(writer.module));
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

void addConstructors(Module &module) {
  // After the sanitizers, which use priority 1, and before the program's own.
  constexpr int priority = 2;
  Function *constructor = emitConstructor(module);
  appendToGlobalCtors(module, constructor, priority, constructor);
  Function *destructor = emitDestructor(module);
  appendToGlobalDtors(module, destructor, priority, destructor);
}

} // namespace covpath::pass
