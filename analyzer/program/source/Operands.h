// Finds the text of a condition from the place of one token in it.

#pragma once

#include "source/SourceText.h"

namespace covpath::source {

/// A stretch of tokens that stands where the language tests a value: alone in
/// an `if` or a loop's head, before `?`, or beside `&&` or `||`.
struct Operand {
  ptrdiff_t first, last;
  /// Each `!` that applies to all the rest of it.
  std::vector<ptrdiff_t> negations;
  /// How many brackets of calls, casts and the like lie round the given token.
  unsigned depth = 0;
  /// Whether what runs when it is true is written before what runs otherwise.
  bool trueComesFirst = true;
  bool isWholeLoopTest = false;
  bool isRangeFor = false; ///< Then it is all that the parentheses hold.
};

/// `token` may also be the keyword of an `if` or a loop, which stands for its
/// test. If it `mayBeValue`, the last operand of an `&&` or `||` counts even
/// where nothing tests the result.
std::optional<Operand> findOperand(const SourceText &text, ptrdiff_t token,
                                   bool mayBeValue = false);

/// The `if` or `while` whose whole condition is a `?:` that starts at `token`.
std::optional<ptrdiff_t> keywordOfTestedChoice(const SourceText &text,
                                               ptrdiff_t token);

/// The `case` labels of the switch at `keyword`, in order. None if a range or
/// the preprocessor may keep them from matching its values one for one.
std::vector<Span> caseLabelsOf(const SourceText &text, ptrdiff_t keyword);

/// The labels of the `case` run that ends just before the statement at `token`,
/// in source order.
std::vector<std::string> caseLabelsBefore(const SourceText &text,
                                          ptrdiff_t token);

/// Whether the function `name` on `line` is defined as `= default`.
bool isDefaulted(const SourceText &text, uint32_t line, StringRef name);

} // namespace covpath::source
