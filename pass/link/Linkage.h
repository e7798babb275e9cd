// Ties an instrumented module to the runtime, with no help from the link line.

#pragma once

#include "format/Abi.h"
#include "format/Bundles.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace covpath::pass {

/// Embeds the map and the `abi::Module` that describes it, and adds the
/// constructor that attaches the modules of a program to the runtime.
void linkToRuntime(llvm::Module &module, llvm::StringRef map,
                   llvm::StringRef functionTable, uint32_t idCount);

/// A variable of covpath's own, which the sanitizers leave alone.
llvm::GlobalVariable *addGlobal(llvm::Module &module, llvm::StringRef name,
                                llvm::Constant *value, bool isConstant = false);

/// These need a module on which `linkToRuntime` has run.
llvm::Constant *descriptorAddress(llvm::Module &module);
llvm::GlobalVariable &seenArray(llvm::Module &module);
uint32_t idCountOf(llvm::Module &module);
/// Their ids must start at `idCountOf(module)`. It replaces `seenArray`.
void addBundles(llvm::Module &module, llvm::ArrayRef<format::Bundle> bundles);
/// `void (i32 abi::Hook, ptr, i64)`, which does nothing without a runtime.
llvm::Function &hookCaller(llvm::Module &module);
/// Calls that function. `count` is an integer or a pointer.
void emitHook(llvm::IRBuilder<> &builder, abi::Hook hook, llvm::Value *data,
              llvm::Value *count);
/// Emits `void (i32 id, ptr frame)`, which records and preserves all registers.
llvm::Function &emitRecorder(llvm::Module &module);

} // namespace covpath::pass
