// Executes single instructions on terms. Whatever it does not model yields any
// value, and changes whatever it could.

#pragma once

#include "prove/Lemmas.h"
#include "prove/Memory.h"
#include "prove/Program.h"

#include "llvm/IR/Operator.h"

namespace covpath::prove {

/// The values of one call. They hide those of `outer`.
struct Frame {
  const Frame *outer = nullptr;
  llvm::DenseMap<const llvm::Value *, Datum> values = decltype(values)();

  const Datum *find(const llvm::Value &value) const;
};

class Machine {
public:
  /// An edge of the IR and its condition. Of one terminator's, just one holds.
  struct Way {
    const llvm::BasicBlock *to;
    Term condition;
  };

  Machine(Program &program, const Knowledge &knowledge, logic::Terms &terms);

  Program &program;
  const Knowledge &knowledge;
  logic::Terms &terms;
  Memory memory;
  Lemmas lemmas;
  /// A coroutine's thread-local variables can move while it runs.
  bool mayChangeThread = false;
  uint64_t executed = 0; ///< Instructions.

  /// A frame in which the arguments have any values.
  Frame enter(const llvm::Function &function);
  Term newObject(Object object, bool mayBeNull);
  /// One use of a value.
  Term settle(Datum datum);
  Datum valueOf(const llvm::Value &value, const Frame &frame);
  Datum arbitrary(const llvm::Type &type, bool mayBePoison = false);

  /// For anything but a call of a function.
  void execute(const llvm::Instruction &instruction, Frame &frame,
               MemoryId &version);

  /// The ways on that `isWanted`, but not the unwinding of an invoke.
  SmallVector<Way, 2>
  waysOn(const llvm::Instruction &terminator, const Frame &frame,
         function_ref<bool(const llvm::BasicBlock &)> isWanted);

  /// The base of the pointer that the instruction reads or writes through,
  /// unless that is plainly not null.
  std::optional<Term> dereferencedBy(const llvm::Instruction &instruction,
                                     const Frame &frame);
  uint64_t sizeOf(llvm::Type *type) const;

private:
  Datum constantOf(const llvm::Constant &constant);
  Datum globalOf(const llvm::GlobalValue &global);
  Datum address(const llvm::GEPOperator &step, const Frame &frame);
  Datum compute(const llvm::Instruction &instruction, const Frame &frame);
  Datum part(Datum whole, unsigned index, const llvm::Type &type);
  Datum load(const llvm::LoadInst &load, const Frame &frame, MemoryId version);
  MemoryId write(const llvm::Instruction &instruction, const Frame &frame,
                 MemoryId version);

  bool startsProgram = false;
  llvm::DenseMap<SymbolId, Datum> globals;
  llvm::DenseMap<const llvm::Constant *, Datum> constants;
  llvm::DenseMap<std::tuple<Term, unsigned, const llvm::Type *>, Term> parts;
};

} // namespace covpath::prove
