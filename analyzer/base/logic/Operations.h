// The operations of terms, on values of 1 to 64 bits.

#pragma once

#include "llvm/Support/MathExtras.h"

namespace covpath::logic {

/// Each is total, and means what it does in SMT-LIB. A truth value has one bit.
/// A floating-point value is its 32 or 64 bits; results round to nearest, and
/// are `quietNaN` where they are no number.
enum class Op : uint8_t {
  Constant,
  Variable,
  Late, ///< A truth value that is true until `Terms::bind` defines it.
  Ite,

  Not,
  ZeroExtend,
  SignExtend,
  Truncate,
  FloatToFloat,
  SignedToFloat,
  UnsignedToFloat,
  FloatToSigned, ///< To 64 bits, and 0 if it does not fit.

  And,
  Or,
  Xor,
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  FAdd,
  FSub,
  FMul,
  FDiv,

  Equal,
  ULess,
  SLess,
  SAddOverflows,
  SSubOverflows,
  SMulOverflows,
  UMulOverflows,
  FEqual,
  FLess
};

constexpr unsigned arityOf(Op op) {
  if (op <= Op::Variable)
    return 0;
  if (op == Op::Ite)
    return 3;
  return op < Op::And ? 1 : 2;
}
constexpr bool isPredicate(Op op) { return op >= Op::Equal; }
constexpr bool isFloating(Op op) {
  return (op >= Op::FloatToFloat && op <= Op::FloatToSigned) ||
         (op >= Op::FAdd && op <= Op::FDiv) || op >= Op::FEqual;
}

inline uint64_t maskOf(unsigned width) { return llvm::maxUIntN(width); }
inline uint64_t signBit(unsigned width) { return uint64_t{1} << (width - 1); }
inline uint64_t quietNaN(unsigned width) {
  return width == 32 ? 0x7fc00000 : 0x7ff8000000000000;
}

double floatOf(uint64_t bits, unsigned width);
uint64_t bitsOf(double value, unsigned width);

/// An operation of one or two operands, which have `from` bits. The result has
/// `to` bits.
uint64_t compute(Op op, unsigned from, unsigned to, uint64_t a, uint64_t b);

/// Unsigned, with both ends included.
struct Range {
  uint64_t low, high;
};

/// Holds every result of `compute` on values within these.
Range rangeOf(Op op, unsigned from, unsigned to, Range a, Range b);

} // namespace covpath::logic
