// The operations of terms, on values and on ranges.

#include "logic/Operations.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace covpath::logic {
namespace {

using Wide = __int128;
using UnsignedWide = unsigned __int128;

/// Done in double, each operation on floats still rounds as it should.
uint64_t computeFloating(Op op, unsigned from, unsigned to, uint64_t a,
                         uint64_t b) {
  auto convert = [&](auto number) {
    return to == 32 ? bitsOf(static_cast<float>(number), to)
                    : bitsOf(static_cast<double>(number), to);
  };
  if (op == Op::SignedToFloat)
    return convert(llvm::SignExtend64(a, from));
  if (op == Op::UnsignedToFloat)
    return convert(a);
  double x = floatOf(a, from), y = floatOf(b, from);
  switch (op) {
  case Op::FloatToSigned:
    return std::abs(x) < 0x1p63 ? static_cast<int64_t>(x) : 0;
  case Op::FAdd:
    return bitsOf(x + y, to);
  case Op::FSub:
    return bitsOf(x - y, to);
  case Op::FMul:
    return bitsOf(x * y, to);
  case Op::FDiv:
    return bitsOf(x / y, to);
  case Op::FEqual:
    return x == y;
  case Op::FLess:
    return x < y;
  default:
    return bitsOf(x, to);
  }
}

uint64_t computeInteger(Op op, unsigned width, uint64_t a, uint64_t b) {
  Wide x = llvm::SignExtend64(a, width), y = llvm::SignExtend64(b, width);
  auto overflows = [&](Wide exact) {
    return exact != llvm::SignExtend64(static_cast<uint64_t>(exact), width);
  };
  switch (op) {
  case Op::Not:
    return ~a;
  case Op::SignExtend:
    return x;
  case Op::And:
    return a & b;
  case Op::Or:
    return a | b;
  case Op::Xor:
    return a ^ b;
  case Op::Add:
    return a + b;
  case Op::Sub:
    return a - b;
  case Op::Mul:
    return a * b;
  case Op::UDiv:
    return b == 0 ? UINT64_MAX : a / b;
  case Op::SDiv:
    if (b == 0)
      return x < 0 ? 1 : UINT64_MAX;
    return x / y;
  case Op::URem:
    return b == 0 ? a : a % b;
  case Op::SRem:
    return b == 0 ? a : static_cast<uint64_t>(x % y);
  case Op::Shl:
    return b >= width ? 0 : a << b;
  case Op::LShr:
    return b >= width ? 0 : a >> b;
  case Op::AShr:
    return x >> std::min<uint64_t>(b, width);
  case Op::Equal:
    return a == b;
  case Op::ULess:
    return a < b;
  case Op::SLess:
    return x < y;
  case Op::SAddOverflows:
    return overflows(x + y);
  case Op::SSubOverflows:
    return overflows(x - y);
  case Op::SMulOverflows:
    return overflows(x * y);
  case Op::UMulOverflows:
    return UnsignedWide{a} * b > maskOf(width);
  default:
    return a;
  }
}

Range truthRange(bool isSure, bool isRuledOut) {
  return {isSure ? 1U : 0U, isRuledOut ? 0U : 1U};
}

} // namespace

double floatOf(uint64_t bits, unsigned width) {
  return width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                     : std::bit_cast<double>(bits);
}

uint64_t bitsOf(double value, unsigned width) {
  if (std::isnan(value))
    return quietNaN(width);
  return width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                     : std::bit_cast<uint64_t>(value);
}

uint64_t compute(Op op, unsigned from, unsigned to, uint64_t a, uint64_t b) {
  return (isFloating(op) ? computeFloating(op, from, to, a, b)
                         : computeInteger(op, from, a, b)) &
         maskOf(to);
}

Range rangeOf(Op op, unsigned from, unsigned to, Range a, Range b) {
  if (a.low == a.high && (arityOf(op) == 1 || b.low == b.high)) {
    uint64_t value = compute(op, from, to, a.low, b.low);
    return {value, value};
  }
  const Range any{0, maskOf(to)};
  // Wrapping keeps the order if both ends wrap equally often.
  auto wrapped = [&](UnsignedWide low, UnsignedWide high) {
    return low >> to == high >> to
               ? Range{static_cast<uint64_t>(low) & any.high,
                       static_cast<uint64_t>(high) & any.high}
               : any;
  };
  UnsignedWide product = UnsignedWide{a.high} * b.high, lap = any.high;
  bool arePositive = (a.high | b.high) < signBit(from);
  uint64_t allBits =
      llvm::maskTrailingOnes<uint64_t>(std::bit_width(a.high | b.high));
  switch (op) {
  case Op::Not:
    return {any.high - a.high, any.high - a.low};
  case Op::ZeroExtend:
  case Op::Truncate:
    return wrapped(a.low, a.high);
  case Op::And:
    return {0, std::min(a.high, b.high)};
  case Op::Or:
    return {std::max(a.low, b.low), allBits};
  case Op::Xor:
    return {0, allBits};
  case Op::Add:
    return wrapped(UnsignedWide{a.low} + b.low, UnsignedWide{a.high} + b.high);
  case Op::Sub:
    return wrapped(lap + 1 + a.low - b.high, lap + 1 + a.high - b.low);
  case Op::Mul:
    return wrapped(UnsignedWide{a.low} * b.low, product);
  case Op::UDiv:
    return b.low == 0 ? any : Range{a.low / b.high, a.high / b.low};
  case Op::URem:
    return {0, b.low == 0 ? a.high : std::min(a.high, b.high - 1)};
  case Op::Shl:
    return b.high >= to ? any
                        : wrapped(UnsignedWide{a.low} << b.low,
                                  UnsignedWide{a.high} << b.high);
  case Op::LShr:
    return {0, compute(op, from, to, a.high, b.low)};
  case Op::Equal:
    return truthRange(false, a.high < b.low || b.high < a.low);
  case Op::ULess:
    return truthRange(a.high < b.low, a.low >= b.high);
  case Op::SLess:
    return truthRange(a.low >= signBit(from) && b.high < signBit(from),
                      b.low >= signBit(from) && a.high < signBit(from));
  case Op::SAddOverflows:
    return truthRange(false, arePositive && a.high + b.high < signBit(from));
  case Op::SSubOverflows:
    return truthRange(false, arePositive);
  case Op::SMulOverflows:
    return truthRange(false, product < signBit(from));
  case Op::UMulOverflows:
    return truthRange(false, product <= maskOf(from));
  default:
    return any;
  }
}

} // namespace covpath::logic
