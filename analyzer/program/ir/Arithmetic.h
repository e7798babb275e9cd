// The meaning of LLVM's instructions that only compute a value.

#pragma once

#include "logic/Terms.h"

#include "llvm/IR/Instruction.h"

namespace covpath::ir {

using logic::Term;

/// A value of the IR, as terms.
struct Datum {
  Term bits;
  /// While this holds, each use may see any value: after a signed overflow, an
  /// oversized shift, a division by zero or a read of what was never set.
  Term poison = Term::False;

  bool operator==(const Datum &) const = default;
};

/// 0 for a type that is not modelled. A value of one is a token of 64 bits,
/// which tells only whether two values are the same one.
unsigned widthOf(const llvm::Type &type);

/// Nothing if the instruction is not modelled. The poison is only what the
/// instruction adds to that of its operands.
std::optional<Datum> computeValue(logic::Terms &terms,
                                  const llvm::Instruction &instruction,
                                  ArrayRef<Term> operands);

/// The result of an addition, subtraction or multiplication, and whether it
/// overflows.
std::pair<Term, Term> withOverflow(logic::Terms &terms, unsigned opcode,
                                   bool isSigned, Term a, Term b);

/// It is poison for the least number.
Datum absoluteValue(logic::Terms &terms, Term value);

} // namespace covpath::ir
