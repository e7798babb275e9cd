// The values of a condition, and C's operators on them as IR.

#pragma once

#include "scenario/Variables.h"

#include "llvm/IR/IRBuilder.h"

namespace covpath::scenario {

/// A number or a pointer; or else a struct or an array, which is held by its
/// address.
struct Operand {
  enum Kind : uint8_t { Signed, Unsigned, Floating, Pointer, Record };

  Kind kind;
  llvm::Value *value;
  /// Of a record, or of what a pointer leads to.
  const llvm::DIType *type = nullptr;
  /// If `type` is an array, how many of its subscripts have been given.
  unsigned depth = 0;

  bool isInteger() const { return kind <= Unsigned; }
};

class Arithmetic {
public:
  /// Control goes to `undefined` where an operation has no meaning.
  Arithmetic(llvm::IRBuilderBase &builder, llvm::BasicBlock &undefined)
      : builder(builder), undefined(undefined) {}

  Operand integer(int64_t value, unsigned width = 32,
                  bool isSigned = true) const {
    return {isSigned ? Operand::Signed : Operand::Unsigned,
            builder.getIntN(width,
                            value & llvm::maskTrailingOnes<uint64_t>(width))};
  }
  /// An array becomes a pointer, and a reference what it refers to.
  Expected<Operand> load(const llvm::DIType *type, llvm::Value *address,
                         unsigned depth = 0);
  Expected<Operand> constant(const llvm::DIType *type, uint64_t bits);
  Expected<Operand> dereference(const Operand &pointer);
  Expected<Operand> member(const Operand &record, const Member &member);

  Expected<llvm::Value *> truthOf(const Operand &operand);
  Operand ofTruth(llvm::Value *truth) {
    return convert({Operand::Unsigned, truth}, integer(0));
  }
  /// To the type of `like`. Both are numbers.
  Operand convert(const Operand &operand, const Operand &like);
  Expected<Operand> apply(StringRef sign, Operand left, Operand right);

private:
  void require(llvm::Value *condition);
  Expected<Operand> applyToPointers(StringRef sign, Operand left,
                                    Operand right);

  llvm::IRBuilderBase &builder;
  llvm::BasicBlock &undefined;
};

} // namespace covpath::scenario
