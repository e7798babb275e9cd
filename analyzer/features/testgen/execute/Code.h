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

/// Calls `visit` at each point where a function enters a node or returns, with
/// the builder there and the node as a `Visit` has it. `twinOf` leads to the
/// copy of the function that gets the hooks.
void forEachVisit(const llvm::Function &function, const ir::NodeStarts &starts,
                  llvm::IRBuilderBase &builder,
                  function_ref<llvm::Value *(const llvm::Value &)> twinOf,
                  function_ref<void(uint32_t)> visit);

/// Defines the data that only the binaries hold.
void addDataSymbols(llvm::Module &module, const DataSymbols &symbols);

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

Expected<Code> makeCode(ir::Modules modules, ArrayRef<Subject> subjects,
                        const DataSymbols &symbols, bool watchesOperands);

/// Makes the copy of the code that the harness runs, and fills the code's
/// lists. Each copy counts its steps and says where it is. One that `isWatched`
/// also reports nodes, comparisons and events.
std::unique_ptr<llvm::Module> addHooks(Code &code, bool isWatched);

/// Puts a check for undefined arithmetic in front of the instruction, if it
/// needs one. These stand in for UBSan, which needs the source and is far
/// slower.
void addCheck(llvm::Instruction &instruction);

/// Lets a hook follow each call, gives unset locals the harness's pattern, and
/// puts the locals into SSA form.
void prepareForHooks(llvm::Function &function);

/// Whether the function has a graph.
bool hasNodes(const llvm::Function &function);

/// Makes the harness stop at a call of the C library that fails an assertion,
/// or that confinement blocks. If it `stopsPrograms`, it also stops before any
/// other program is started, whose doings it could not see.
void guardCall(llvm::CallBase &call, bool stopsPrograms);

/// Whether a fault can be laid at the instruction's line.
bool canFault(const llvm::Instruction &instruction);
/// Tells the harness that what follows lies at this place.
void addPlace(llvm::IRBuilderBase &builder, uint32_t place);

/// The thunk takes the addresses of the arguments and of the result.
/// `predicate` may be null.
llvm::Function &addThunk(const Entry &entry, llvm::Function &function,
                         llvm::Function *predicate);

/// Calls a function of rt/harness, with the types of the arguments.
llvm::CallInst *callHook(llvm::IRBuilderBase &builder, StringRef name,
                         ArrayRef<llvm::Value *> arguments,
                         llvm::Type *result = nullptr);

/// The address of a field of `format::harness::Shared`.
llvm::Value *sharedField(llvm::IRBuilderBase &builder, uint64_t offset);

} // namespace covpath::testgen
