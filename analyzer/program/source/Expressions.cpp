// Finds an operator's operands and a call's arguments in the source's tokens.

#include "source/Expressions.h"

#include "source/Walker.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace covpath::source {
namespace {

bool isPrefixWord(StringRef word) {
  return startsExpression(word) ||
         isOneOf(word, {"sizeof", "alignof", "_Alignof", "new", "delete",
                        "co_await", "__extension__"});
}

class ExpressionReader : public Walker {
public:
  using Walker::Walker;

  bool isName(ptrdiff_t index) const {
    return text[index].isWord() && !isPrefixWord(at(index));
  }

  /// Whether the parenthesis at `open` holds the arguments of a call.
  bool opensCall(ptrdiff_t open) const {
    return at(open) == "(" &&
           (endsValue(open - 1) || stepLeft(open - 1) < open - 2) &&
           !closesCast(open - 1) && !closesControlHead(open - 1);
  }

  bool closesCast(ptrdiff_t close) const {
    ptrdiff_t open = text.partner(close).value_or(close);
    StringRef last = at(close - 1);
    bool endsAsType =
        isOneOf(last, {"*", "&", "void", "bool", "char", "short", "int", "long",
                       "unsigned", "float", "double"}) ||
        (text[close - 1].isWord() &&
         ((last.ends_with("_t") && open == close - 2) || isName(close - 2)));
    return at(close) == ")" && endsAsType && !isName(open - 1) &&
           at(open - 1) != "sizeof";
  }

  /// Whether an operator after this token would be binary.
  bool endsValue(ptrdiff_t index) const {
    StringRef token = at(index);
    if (token == "++" || token == "--")
      return endsValue(index - 1);
    if (token == ")")
      return !closesControlHead(index) && !closesCast(index);
    return isName(index) || isCloser(token) || token.starts_with("'") ||
           token.starts_with("\"");
  }

  /// The sign in `1e-5`.
  bool isExponentSign(ptrdiff_t index) const {
    StringRef before = at(index - 1);
    return !before.empty() && isDigit(before[0]) &&
           before.ends_with_insensitive(
               before.starts_with_insensitive("0x") ? "p" : "e");
  }

  std::optional<InfixOperator> operatorAt(ptrdiff_t index) const {
    for (ptrdiff_t first : {index - 1, index})
      if (at(first) == ">" && at(first + 1) == ">" &&
          at(first).end() == at(first + 1).begin())
        return InfixOperator{{first, first + 1}, Shift};
    std::optional<Precedence> precedence = precedenceOf(at(index));
    bool mayBeUnary = isOneOf(at(index), {"+", "-", "*", "&", "&&"});
    if (!precedence ||
        (mayBeUnary && (!endsValue(index - 1) || isExponentSign(index))))
      return std::nullopt;
    return InfixOperator{{index, index}, *precedence};
  }

  /// The last token of what starts at `index`: brackets, or else one token.
  ptrdiff_t endOfPiece(ptrdiff_t index) const {
    if (isOpener(at(index)))
      return text.partner(index).value_or(index + maxReach);
    return at(index) == "<" && text[index - 1].isWord() ? templateEnd(index)
                                                        : index;
  }

  /// Whether no expression reaches from `index` on to the token after it.
  bool precedesExpression(ptrdiff_t index) const {
    StringRef token = at(index);
    // A macro that stands for a loop's head has no sign after it.
    bool endsMacro =
        text[index + 1].isWord() && !precedenceOf(at(index + 1)) &&
        (isName(index) ||
         (token == ")" && isName(text.partner(index).value_or(0) - 1)));
    return isOpener(token) || isOneOf(token, {"", ";", ",", ":", "}"}) ||
           (startsExpression(token) && !isAnd(token) && !isOr(token) &&
            !isNot(token)) ||
           closesControlHead(index) || (endsMacro && !precedenceOf(token));
  }
};

} // namespace

std::optional<Precedence> precedenceOf(StringRef sign) {
  static const StringMap<Precedence> table{
      {"?", Assignment},     {"||", LogicalOr},     {"or", LogicalOr},
      {"&&", LogicalAnd},    {"and", LogicalAnd},   {"|", BitwiseOr},
      {"^", BitwiseXor},     {"&", BitwiseAnd},     {"==", Equality},
      {"!=", Equality},      {"<", Ordering},       {"<=", Ordering},
      {">", Ordering},       {">=", Ordering},      {"<<", Shift},
      {">>", Shift},         {"+", Additive},       {"-", Additive},
      {"*", Multiplicative}, {"/", Multiplicative}, {"%", Multiplicative}};
  if (isAssignment(sign))
    return Assignment;
  auto found = table.find(sign);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

std::optional<InfixOperator> infixOperatorAt(const SourceText &text,
                                             ptrdiff_t token) {
  return ExpressionReader(text).operatorAt(token);
}

Span operandTo(const SourceText &text, ptrdiff_t last, Precedence loosest) {
  ExpressionReader reader(text);
  ptrdiff_t index = last;
  for (; !reader.precedesExpression(index); index = reader.stepLeft(index)) {
    if (index < last - maxReach)
      return {last + 1, last};
    bool closesBracket = reader.stepLeft(index) != index - 1;
    if (auto sign = reader.operatorAt(index);
        !closesBracket && sign && sign->precedence < loosest)
      break;
  }
  return {index + 1, last};
}

Span operandFrom(const SourceText &text, ptrdiff_t first, Precedence loosest) {
  ExpressionReader reader(text);
  ptrdiff_t index = first;
  for (int openChoices = 0;; index = reader.endOfPiece(index) + 1) {
    StringRef token = text[index].text;
    if (index > first + maxReach)
      return {first, first - 1};
    openChoices += token == "?" ? 1 : token == ":" ? -1 : 0;
    if (isCloser(token) || isOneOf(token, {"", ";", ","}) || openChoices < 0)
      break;
    if (auto sign = reader.operatorAt(index);
        sign && sign->precedence < loosest && reader.endOfPiece(index) == index)
      break;
  }
  return {first, index - 1};
}

Precedence loosestIn(const SourceText &text, Span span) {
  ExpressionReader reader(text);
  Precedence loosest = Unary;
  for (ptrdiff_t index = span.first; index <= span.last;
       index = reader.endOfPiece(index) + 1)
    if (auto sign = reader.operatorAt(index);
        sign && reader.endOfPiece(index) == index)
      loosest = std::min(loosest, sign->precedence);
  return loosest;
}

Span withoutParentheses(const SourceText &text, Span span) {
  while (text[span.first].text == "(" && text.partner(span.first) == span.last)
    span = {span.first + 1, span.last - 1};
  return span;
}

Span accessAround(const SourceText &text, ptrdiff_t token) {
  ExpressionReader reader(text);
  auto joins = [&](ptrdiff_t index) {
    return isOneOf(text[index].text, {".", "->", "::"});
  };
  Span span{token, token};
  while (joins(span.first - 1) && span.first > token - maxReach) {
    span.first -= 2;
    while (isCloser(text[span.first].text))
      span.first = reader.stepLeft(span.first);
    span.first += reader.isName(span.first) ? 0 : 1;
    if (joins(span.first))
      break;
  }
  while (span.last < token + maxReach) {
    if (joins(span.last + 1))
      span.last += 2;
    else if (text[span.last + 1].text == "[")
      span.last = reader.endOfPiece(span.last + 1);
    else
      break;
  }
  return span;
}

std::vector<Span> argumentsAt(const SourceText &text, ptrdiff_t open) {
  std::vector<Span> arguments;
  ptrdiff_t close = text.partner(open).value_or(open);
  for (ptrdiff_t first = open + 1; first < close;
       first = std::max(first, arguments.back().last + 2))
    arguments.push_back(operandFrom(text, first, Assignment));
  return arguments;
}

bool hasEffects(const SourceText &text, Span span) {
  ExpressionReader reader(text);
  for (ptrdiff_t index = span.first; index <= span.last; ++index)
    if (StringRef token = text[index].text;
        isAssignment(token) ||
        isOneOf(token, {"++", "--", "new", "co_await", "throw"}) ||
        (index != span.first && reader.opensCall(index)))
      return true;
  return false;
}

bool isStatement(const SourceText &text, Span span) {
  ExpressionReader reader(text);
  StringRef before = text[span.first - 1].text,
            after = text[span.last + 1].text;
  std::optional<ptrdiff_t> open = reader.enclosingBracket(span.first);
  if (open && text[*open].text == "(")
    return text[*open - 1].text == "for" && isOneOf(before, {"(", ";", ","}) &&
           isOneOf(after, {",", before == ";" ? ")" : ";", ")"});
  return isOneOf(after, {";", ","}) && before != "return" &&
         reader.precedesExpression(span.first - 1);
}

bool isInAssertion(const SourceText &text, ptrdiff_t token) {
  Walker walker(text);
  for (std::optional<ptrdiff_t> open = walker.enclosingBracket(token);
       open && *open > token - maxReach && walker.at(*open) != "{";
       open = walker.enclosingBracket(*open))
    if (walker.at(*open - 1).ends_with_insensitive("assert"))
      return true;
  return false;
}

} // namespace covpath::source
