// Executes single instructions on terms. Whatever it does not model yields any
// value, and changes whatever it could.

#pragma once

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

  Machine(Program &program, logic::Terms &terms)
      : program(program), terms(terms), memory(terms) {}

  Program &program;
  logic::Terms &terms;
  Memory memory;
  uint64_t executed = 0; ///< Instructions.

  /// A frame in which the arguments have any values.
  Frame enter(const llvm::Function &function);
  Datum valueOf(const llvm::Value &value, const Frame &frame);
  Datum arbitrary(const llvm::Type &type, bool mayBePoison = false);

  /// It does not follow a call into its callee.
  void execute(const llvm::Instruction &instruction, Frame &frame,
               MemoryId &version);

  /// The ways on that `isWanted`, but not the unwinding of an invoke.
  SmallVector<Way, 2>
  waysOn(const llvm::Instruction &terminator, const Frame &frame,
         function_ref<bool(const llvm::BasicBlock &)> isWanted);

  /// Memory after any number of turns of the loop.
  MemoryId afterTurns(const llvm::Loop &loop, const Frame &frame,
                      MemoryId version);

private:
  Datum constantOf(const llvm::Constant &constant);
  Term newObject(Object object, bool mayBeNull);
  Term settle(Datum datum);
  Datum address(const llvm::GEPOperator &step, const Frame &frame);
  Datum compute(const llvm::Instruction &instruction, const Frame &frame);
  Datum part(Datum whole, unsigned index, const llvm::Type &type);
  Datum load(const llvm::LoadInst &load, const Frame &frame, MemoryId version);
  MemoryId write(const llvm::Instruction &instruction, const Frame &frame,
                 MemoryId version);
  uint64_t sizeOf(llvm::Type *type) const;

  bool mayChangeThread = false;
  llvm::DenseMap<const llvm::Constant *, Datum> constants;
  llvm::DenseMap<std::tuple<Term, unsigned, const llvm::Type *>, Term> parts;
};

} // namespace covpath::prove
