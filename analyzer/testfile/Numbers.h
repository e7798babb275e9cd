// The numbers of C's constant expressions, with their types.

#ifndef COVPATH_TESTFILE_NUMBERS_H
#define COVPATH_TESTFILE_NUMBERS_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace covpath::testfile {

struct Number {
  /// An operation takes the later of its operands' types.
  enum Type : uint8_t { Int, Unsigned, Long, UnsignedLong, Float, Double };

  long double value = 0; ///< It holds each integer of 64 bits.
  Type type = Int;
};

/// Reads a literal such as `0x10u` or `1e3f`.
std::optional<Number> parseNumber(llvm::StringRef literal);

/// The value of a standard macro such as `INT_MAX`.
std::optional<Number> macroValue(llvm::StringRef name);

/// `operation` is `+`, `-` or `*`. Gives nothing if a signed integer overflows.
std::optional<Number> calculate(Number left, char operation, Number right);
std::optional<Number> negated(Number number);

} // namespace covpath::testfile

#endif
