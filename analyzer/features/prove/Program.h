// The bitcode of one map, and what may be assumed about its functions.

#pragma once

#include "prove/ControlFlow.h"
#include "prove/Trust.h"

#include "llvm/IR/Module.h"

namespace covpath::prove {

/// Whether the local is only ever read and written where it stands.
bool neverEscapes(const llvm::AllocaInst &local);

class Program {
public:
  /// Functions are read only as they are needed.
  static Expected<std::unique_ptr<Program>> read(const store::Map &map,
                                                 ArrayRef<std::string> wrapped);

  const llvm::DataLayout &layout() const { return module->getDataLayout(); }

  /// These give null if the function is missing or unreadable.
  llvm::Function *bitcodeOf(StringRef symbol);
  const ControlFlow *controlFlowOf(StringRef symbol);

  /// The callee, if it is small enough to be followed into. Otherwise null.
  const ControlFlow *helperOf(const llvm::CallBase &call);

  /// Whether the instruction may change memory that has escaped, other than by
  /// being a plain store, copy or fill.
  bool mayClobber(const llvm::Instruction &instruction);

  /// Whether the value may differ from one use to the next.
  bool mayBePoison(const llvm::Value &value);
  /// Whether it is a floating-point value of a function that `relaxesFloats`.
  bool isRelaxedFloat(const llvm::Value &value);

private:
  llvm::Function *finalCallee(const llvm::CallBase &call);
  const ControlFlow *controlFlowOf(llvm::Function &function);
  bool writesMemory(llvm::Function &function);
  bool makesPoison(const llvm::Instruction &instruction);
  void findPoison(const llvm::Function &function);

  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
  std::map<const llvm::Function *, std::unique_ptr<ControlFlow>> controlFlows;
  llvm::DenseMap<const llvm::Function *, bool> writers, helpers, relaxed;
  llvm::DenseSet<const llvm::Value *> poisonSearched, poisoned;
};

} // namespace covpath::prove
