// The functions under test, and all that they use, as one module. The harness
// runs a copy of it with hooks, whose numbers refer back to this one.

#pragma once

#include "ir/Functions.h"
#include "testgen/execute/DataSymbols.h"
#include "testgen/subject/Subject.h"

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace covpath::testgen {

/// What an event is about: a function that is entered, an argument, or an
/// instruction.
struct Site {
  const llvm::Value *value;
  bool isBefore = false; ///< Otherwise the event has the result.
};

struct Code {
  struct Target {
    /// The harness calls the thunk, which unpacks the arguments for the
    /// function.
    llvm::Function *function, *thunk;
    ir::NodeStarts starts;

    std::optional<uint32_t> nodeOf(const llvm::Instruction &instruction) const;
  };

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  std::vector<Target> targets; ///< One for each subject.
  /// The functions that the compiler did not write, nor a system header: the
  /// programmer's own.
  llvm::DenseSet<const llvm::Function *> programmers;

  /// The lists that the hooks' numbers index. `addHooks` fills them.
  std::vector<Site> sites;
  std::vector<const llvm::Instruction *> places{nullptr};
  std::vector<const llvm::CmpInst *> comparisons;
  std::vector<const llvm::GlobalVariable *> globals;
  uint32_t blockCount = 0;
};

llvm::Expected<Code> makeCode(ir::Modules modules,
                              llvm::ArrayRef<Subject> subjects,
                              const DataSymbols &symbols);

/// Calls a function of rt/harness, with the types of the arguments.
llvm::CallInst *callHook(llvm::IRBuilderBase &builder, llvm::StringRef name,
                         llvm::ArrayRef<llvm::Value *> arguments,
                         llvm::Type *result = nullptr);

/// The address of a field of `format::harness::Shared`.
llvm::Value *sharedField(llvm::IRBuilderBase &builder, uint64_t offset);

} // namespace covpath::testgen
