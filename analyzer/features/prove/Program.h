// The bitcode of all maps, and what may be assumed about its functions.

#pragma once

#include "format/CodeHash.h"
#include "prove/ControlFlow.h"
#include "prove/Pointers.h"
#include "prove/Trust.h"
#include "prove/summaries/Summaries.h"

#include "llvm/IR/Module.h"

namespace covpath::prove {

/// Modules and functions are read only as they are needed.
class Program {
public:
  /// Without `needsTypes`, the debug information may lack some.
  explicit Program(const Summaries &summaries, bool needsTypes = false)
      : summaries(summaries), needsTypes(needsTypes) {}

  const Summaries &summaries;

  /// That of any module that has been read.
  const llvm::DataLayout &layout() const { return *dataLayout; }

  /// Nothing for a declaration that was added after its module was read.
  std::optional<SymbolId> symbolOf(const llvm::Value &value) const;
  /// These give null if the bitcode is unreadable.
  llvm::GlobalValue *bitcodeOf(SymbolId symbol);
  const ControlFlow *controlFlowOf(SymbolId function);

  /// Gives the function's bitcode for the caller to change, and puts a copy in
  /// its place. Call it before `controlFlowOf`.
  llvm::Function *setAside(SymbolId function);

  /// The callee, if it can be followed into. Otherwise null. Unless the model
  /// `isCompact`, it must be small, and write nothing in a loop.
  const ControlFlow *helperOf(const llvm::CallBase &call, SymbolId callee,
                              const Knowledge &knowledge, bool isCompact);

  /// The symbol that a direct call names.
  std::optional<SymbolId> calleeOf(const llvm::CallBase &call) const {
    return llvm::isa<llvm::GlobalVariable>(call.getCalledOperand())
               ? std::nullopt
               : symbolOf(*call.getCalledOperand());
  }
  /// Whether the call passes what the symbol's definition takes. If not,
  /// nothing is known of it.
  bool fits(const llvm::CallBase &call, SymbolId callee);

  const Escapes &escapesOf(const llvm::AllocaInst &local);
  /// Whether the value may differ from one use to the next.
  bool mayBePoison(const llvm::Value &value);
  /// Whether it is a floating-point value of a function that `relaxesFloats`.
  bool isRelaxedFloat(const llvm::Value &value);

private:
  struct Module {
    std::unique_ptr<llvm::Module> bitcode;
    std::vector<llvm::GlobalValue *> globals; ///< As in its outline.
  };

  const Module &moduleOf(MapId map);
  bool makesPoison(const llvm::Instruction &instruction);
  void findPoison(const llvm::Function &function);

  bool needsTypes;
  llvm::LLVMContext context;
  std::map<MapId, Module> modules;
  const llvm::DataLayout *dataLayout = nullptr;
  llvm::DenseMap<const llvm::Value *, SymbolId> symbols;
  format::CodeHasher hasher;
  std::map<SymbolId, std::unique_ptr<ControlFlow>> controlFlows;
  std::map<const llvm::AllocaInst *, Escapes> escapes;
  llvm::DenseMap<const llvm::Function *, bool> relaxed, reentered;
  llvm::DenseSet<const llvm::Value *> poisonSearched, poisoned;
};

} // namespace covpath::prove
