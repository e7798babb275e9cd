// Writes the small functions that tie a module to the runtime.

#pragma once

#include "format/Abi.h"
#include "support/Compat.h"

namespace covpath::pass {

/// The type of an `abi::Module`.
inline llvm::StructType *descriptorType(llvm::LLVMContext &context) {
  llvm::Type *pointer = bytePointer(context);
  llvm::Type *i32 = llvm::Type::getInt32Ty(context),
             *i64 = llvm::Type::getInt64Ty(context);
  static_assert(sizeof(abi::Module) == 80);
  return llvm::StructType::get(context,
                               {pointer, pointer, pointer, pointer, i64, i64,
                                i32, i32, i64, pointer, pointer});
}

/// Writes one small function.
class Writer : public llvm::IRBuilder<> {
public:
  Writer(llvm::Module &module, llvm::StringRef name,
         llvm::ArrayRef<llvm::Type *> parameters = {},
         llvm::Type *result = nullptr)
      : IRBuilder(module.getContext()), module(module),
        function(*llvm::Function::createWithDefaultAttr(
            llvm::FunctionType::get(result ? result : getVoidTy(), parameters,
                                    false),
            llvm::GlobalValue::InternalLinkage, 0, name, &module)) {
    for (llvm::Attribute::AttrKind kind :
         {llvm::Attribute::NoUnwind, llvm::Attribute::NoInline,
          llvm::Attribute::NoProfile, llvm::Attribute::NoSanitizeCoverage,
          llvm::Attribute::DisableSanitizerInstrumentation})
      function.addFnAttr(kind);
    SetInsertPoint(block());
  }

  llvm::BasicBlock *block() {
    return llvm::BasicBlock::Create(getContext(), "", &function);
  }

  /// Goes on in a new block if `pointer` is not null, and to `otherwise` if so.
  void require(llvm::Value *pointer, llvm::BasicBlock *otherwise) {
    llvm::BasicBlock *next = block();
    CreateCondBr(CreateIsNull(pointer), otherwise, next);
    SetInsertPoint(next);
  }

  llvm::CallInst *call(llvm::Type *result, llvm::Value *callee,
                       llvm::ArrayRef<llvm::Value *> arguments = {}) {
    llvm::SmallVector<llvm::Type *> types;
    for (const llvm::Value *argument : arguments)
      types.push_back(argument->getType());
    auto *type = llvm::FunctionType::get(result, types, false);
    return CreateCall(type, CreatePointerCast(callee, pointerTo(type)),
                      arguments);
  }

  llvm::Value *text(llvm::StringRef bytes) {
    return CreatePointerCast(CreateGlobalString(bytes), pointer);
  }

  llvm::Value *field(llvm::Value *descriptor, abi::ModuleField index) {
    llvm::StructType *type = descriptorType(getContext());
    return CreateStructGEP(type, CreatePointerCast(descriptor, pointerTo(type)),
                           index);
  }

  /// A function of the runtime's. A thread that finds it set also sees all that
  /// the runtime wrote before.
  llvm::Value *entryIn(llvm::Value *descriptor, abi::ModuleField index) {
    llvm::LoadInst *entry = CreateLoad(pointer, field(descriptor, index));
    entry->setAtomic(llvm::AtomicOrdering::Acquire);
    return entry;
  }

  /// A function that the program need not have. A static link does not pull it
  /// in, and a link without libc still succeeds.
  llvm::Constant *optional(llvm::StringRef name) {
    if (llvm::GlobalValue *declared = module.getNamedValue(name))
      return declared;
    return llvm::Function::Create(llvm::FunctionType::get(getVoidTy(), false),
                                  llvm::GlobalValue::ExternalWeakLinkage, name,
                                  module);
  }

  /// The start or the stop of the section of descriptors.
  llvm::Constant *sectionBound(llvm::StringRef which) {
    std::string name = ("__" + which + "_" + abi::moduleSection).str();
    auto *bound = llvm::cast<llvm::GlobalVariable>(
        module.getOrInsertGlobal(name, getInt8Ty()));
    bound->setVisibility(llvm::GlobalValue::HiddenVisibility);
    return bound;
  }

  /// Keeps one copy in each program or shared library.
  llvm::Function *shared() {
    function.setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
    function.setVisibility(llvm::GlobalValue::HiddenVisibility);
    function.setComdat(module.getOrInsertComdat(function.getName()));
    return &function;
  }

  llvm::Module &module;
  llvm::Function &function;
  llvm::PointerType *pointer = bytePointer(getContext());
};

} // namespace covpath::pass
