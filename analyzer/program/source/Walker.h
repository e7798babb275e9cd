// Steps through tokens, and over brackets and template arguments. It serves the
// readers of expressions in this folder.

#pragma once

#include "source/SourceText.h"

#include "llvm/ADT/STLExtras.h"

namespace covpath::source {

/// Bounds each search, so that time stays linear in a hostile file.
inline constexpr ptrdiff_t maxReach = 2000, maxTemplateArguments = 64;

inline bool isOneOf(StringRef text, std::initializer_list<StringRef> choices) {
  return llvm::is_contained(choices, text);
}
inline bool isAnd(StringRef text) { return text == "&&" || text == "and"; }
inline bool isOr(StringRef text) { return text == "||" || text == "or"; }
inline bool isNot(StringRef text) { return text == "!" || text == "not"; }
inline bool isOpener(StringRef text) { return isOneOf(text, {"(", "[", "{"}); }
inline bool isCloser(StringRef text) { return isOneOf(text, {")", "]", "}"}); }
inline bool isLoop(StringRef text) { return text == "while" || text == "for"; }
inline bool isControl(StringRef text) { return text == "if" || isLoop(text); }
inline bool startsExpression(StringRef text) {
  return isOneOf(text, {"return", "co_return", "co_yield", "throw", "else",
                        "do", "case", "and", "or", "not"});
}
inline bool isAssignment(StringRef text) {
  return text.ends_with("=") && !isOneOf(text, {"==", "!=", "<=", ">="});
}
inline bool endsOperand(StringRef text) {
  return text.empty() || isAnd(text) || isOr(text) ||
         isOneOf(text, {"?", ":", ";"});
}

class Walker {
public:
  explicit Walker(const SourceText &text) : text(text) {}

  StringRef at(ptrdiff_t index) const { return text[index].text; }

  /// The index before `index`, or before the brackets that close there.
  ptrdiff_t stepLeft(ptrdiff_t index) const {
    if (isCloser(at(index)))
      return text.partner(index).value_or(0) - 1;
    if (at(index) == ">" && isOneOf(at(index + 1), {"(", "::", "{"}))
      return templateStart(index) - 1;
    return index - 1;
  }

  /// The `<` that pairs with a `>`, or the `>` itself if it compares.
  ptrdiff_t templateStart(ptrdiff_t close) const {
    int depth = 0;
    for (ptrdiff_t index = close; index > close - maxTemplateArguments;
         --index) {
      StringRef token = at(index);
      if (endsOperand(token) || isOpener(token) || isCloser(token))
        break;
      depth += token == ">" ? 1 : 0;
      if (token == "<" && --depth == 0)
        return index;
    }
    return close;
  }

  /// The `>` that pairs with a `<`, or the `<` itself if it compares.
  ptrdiff_t templateEnd(ptrdiff_t open) const {
    for (ptrdiff_t index = open + 1; index < open + maxTemplateArguments;
         ++index)
      if (at(index) == ">" && stepLeft(index) == open - 1)
        return index;
    return open;
  }

  std::optional<ptrdiff_t> enclosingBracket(ptrdiff_t from) const {
    for (ptrdiff_t index = from - 1; index >= 0 && index > from - maxReach;
         index = stepLeft(index))
      if (isOpener(at(index)))
        return index;
    return std::nullopt;
  }

  bool closesControlHead(ptrdiff_t index) const {
    return at(index) == ")" &&
           isControl(at(text.partner(index).value_or(0) - 1));
  }

  const SourceText &text;
};

} // namespace covpath::source
