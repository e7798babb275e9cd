// Finds an operator's operands and a call's arguments in the source's tokens.
//
// It reads tokens before preprocessing, and knows no types. So it must guess
// where a cast or a list of template arguments is.

#pragma once

#include "source/SourceText.h"

namespace covpath::source {

/// From the loosest to the tightest.
enum Precedence : uint8_t {
  Assignment = 1, ///< And `?:`.
  LogicalOr,
  LogicalAnd,
  BitwiseOr,
  BitwiseXor,
  BitwiseAnd,
  Equality,
  Ordering,
  Shift,
  Additive,
  Multiplicative,
  Unary
};

inline Precedence tighterThan(Precedence precedence) {
  return static_cast<Precedence>(precedence + 1);
}

/// Of a binary operator.
std::optional<Precedence> precedenceOf(StringRef sign);

struct InfixOperator {
  Span span;
  Precedence precedence;
};

/// `token` may be either half of a `>>`.
std::optional<InfixOperator> infixOperatorAt(const SourceText &text,
                                             ptrdiff_t token);

/// The longest expression that ends at `last`, or starts at `first`, and has no
/// looser operator than `loosest` outside brackets. It may be empty.
Span operandTo(const SourceText &text, ptrdiff_t last, Precedence loosest);
Span operandFrom(const SourceText &text, ptrdiff_t first, Precedence loosest);

/// Of its operators outside brackets.
Precedence loosestIn(const SourceText &text, Span span);
Span withoutParentheses(const SourceText &text, Span span);

/// The name at `token`, with the names that qualify it or that it is a member
/// of, and the subscripts among and after them.
Span accessAround(const SourceText &text, ptrdiff_t token);

/// The expressions between the bracket at `open` and its partner.
std::vector<Span> argumentsAt(const SourceText &text, ptrdiff_t open);

/// Whether it seems to call, assign or increment anything.
bool hasEffects(const SourceText &text, Span span);
/// Whether it is a whole statement, or a part of a `for` loop's head.
bool isStatement(const SourceText &text, Span span);
/// Whether it is among the arguments of `assert`, or of a name that ends so.
bool isInAssertion(const SourceText &text, ptrdiff_t token);

} // namespace covpath::source
