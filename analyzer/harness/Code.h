// The functions under test, and all that they use, as one module. The harness
// runs a copy of it with hooks, whose numbers refer back to this one.

#ifndef COVPATH_HARNESS_CODE_H
#define COVPATH_HARNESS_CODE_H

#include "harness/Modules.h"
#include "harness/Tables.h"
#include "prove/Prepare.h"
#include "signature/Signature.h"

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace covpath::harness {

/// A function that the harness can be asked to call.
struct Entry {
  Symbol function;
  signature::Signature signature;
  /// It says which arguments are legal, and lays them out in the same way.
  std::optional<std::pair<Symbol, signature::Signature>> predicate;

  std::vector<Symbol> symbols() const;
};

/// What an event is about: a function that is entered, an argument, or an
/// instruction.
struct Site {
  const llvm::Value *value;
  bool isBefore = false; ///< Otherwise the event has the result.
};

struct Code {
  struct Target {
    llvm::Function *function, *thunk;
    prove::NodeStarts starts;

    std::optional<uint32_t> nodeOf(const llvm::Instruction &instruction) const;
  };

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  std::vector<Target> targets; ///< One for each entry.
  /// The functions that the compiler did not write, nor a system header.
  llvm::DenseSet<const llvm::Function *> programmers;

  /// The lists that the hooks' numbers index. `addHooks` fills them.
  std::vector<Site> sites;
  std::vector<const llvm::Instruction *> places{nullptr};
  std::vector<const llvm::CmpInst *> comparisons;
  std::vector<const llvm::GlobalVariable *> globals;
  uint32_t blockCount = 0;
};

llvm::Expected<Code> makeCode(Modules modules, llvm::ArrayRef<Entry> entries,
                              const Tables &tables);

/// Calls a function of rt/harness, with the types of the arguments.
llvm::CallInst *callHook(llvm::IRBuilderBase &builder, llvm::StringRef name,
                         llvm::ArrayRef<llvm::Value *> arguments,
                         llvm::Type *result = nullptr);

/// The address of a field of `format::harness::Shared`.
llvm::Value *sharedField(llvm::IRBuilderBase &builder, uint64_t offset);

} // namespace covpath::harness

#endif
