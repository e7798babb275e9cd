// Makes and words edits of expressions, with the parentheses that they need.

#include "mutants/Rewriter.h"

#include "source/Language.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace covpath::source;

namespace covpath::mutants {
namespace {

/// A longer context would hide the change.
constexpr size_t maxContext = 80;

std::string onOneLine(std::string code) {
  SourceText text(std::move(code));
  return text.spell(0, text.tokenCount() - 1);
}

/// Whether two tokens would run together without a space between them.
bool wouldJoin(char last, char first) {
  auto isWordPart = [](char letter) {
    return isAlnum(letter) || letter == '_';
  };
  return (isWordPart(last) && isWordPart(first)) ||
         (last == first && StringRef("+-&|<>").contains(last)) ||
         (last == '/' && first == '*');
}

struct IntegerLiteral {
  int64_t value;
  bool isHex;
  StringRef suffix;
};

std::optional<IntegerLiteral> readInteger(const SourceText &text, Span span) {
  bool isNegative = text[span.first].text == "-";
  StringRef word = text[span.last].text, digits = word.rtrim("uUlL");
  int64_t value = 0;
  if (span.last - span.first != (isNegative ? 1 : 0) ||
      digits.getAsInteger(0, value) || value == INT64_MAX)
    return std::nullopt;
  return IntegerLiteral{isNegative ? -value : value,
                        digits.starts_with_insensitive("0x"),
                        word.substr(digits.size())};
}

} // namespace

/// The name of a C++ function has its parameters.
Rewriter::Rewriter(const graph::SourceFile &file,
                   const graph::Function &function)
    : text(*file.text),
      isCxx(isCxxSource(file.path) || StringRef(function.name).contains('(')) {}

MaybeEdit Rewriter::replace(Span span, std::string replacement, Span context,
                            StringRef category) const {
  if (span.empty() || context.first > span.first || context.last < span.last ||
      text[context.last].text.empty() ||
      text.hasDirective(context.first, context.last))
    return std::nullopt;
  if (spell(context).size() > maxContext)
    context = span;
  StringRef all = text[context], part = text[span];
  char last = part.begin() == text.contents().begin() ? ' ' : part.begin()[-1],
       next = *part.end();
  if (wouldJoin(last, replacement.empty() ? next : replacement.front()))
    replacement.insert(0, " ");
  if (!replacement.empty() && wouldJoin(replacement.back(), next))
    replacement += ' ';
  std::string after = std::string(all.begin(), part.begin()) + replacement +
                      std::string(part.end(), all.end());
  return Edit{span, std::move(replacement),
              fmt::format("`{}` became `{}`", spell(context),
                          onOneLine(std::move(after))),
              category};
}

std::string Rewriter::grouped(Span span, Precedence least) const {
  return loosestIn(text, span) >= least ? text[span].str()
                                        : "(" + text[span].str() + ")";
}

/// Whether an operator of this precedence needs no parentheses in that place.
bool Rewriter::standsAs(Span span, Precedence precedence) const {
  std::optional<InfixOperator> before = infixOperatorAt(text, span.first - 1),
                               after = infixOperatorAt(text, span.last + 1);
  return (before ? before->precedence < precedence
                 : operandTo(text, span.first - 1, Unary).empty()) &&
         (!after || after->precedence <= precedence);
}

MaybeEdit Rewriter::replaceOperator(Span whole, Span sign, StringRef other,
                                    StringRef category) const {
  Span left{whole.first, sign.first - 1}, right{sign.last + 1, whole.last};
  if (left.empty() || right.empty())
    return std::nullopt;
  Precedence precedence = *precedenceOf(other);
  bool stands = standsAs(whole, precedence);
  if (precedence == Assignment ||
      (stands && loosestIn(text, left) >= precedence &&
       loosestIn(text, right) > precedence))
    return replace(sign, other.str(), whole, category);
  std::string all = fmt::format("{} {} {}", grouped(left, precedence), other,
                                grouped(right, tighterThan(precedence)));
  return replace(whole, stands ? all : "(" + all + ")", whole, category);
}

MaybeEdit Rewriter::force(Span span, StringRef constant, Span context,
                          StringRef category) const {
  return replace(span,
                 hasEffects(text, span)
                     ? fmt::format("({}, {})", text[span], constant)
                     : constant.str(),
                 context, category);
}

MaybeEdit Rewriter::forceTruth(Span span, bool truth) const {
  StringRef word = truth ? "true" : "false";
  span = withoutParentheses(text, span);
  MaybeEdit edit = force(span, isCxx ? word : StringRef(truth ? "1" : "0"),
                         span, "condition");
  if (edit)
    edit->description = fmt::format("`{}` became always {}", spell(span), word);
  return edit;
}

MaybeEdit Rewriter::add(Span span, int step, Span context,
                        StringRef category) const {
  if (span.empty())
    return std::nullopt;
  std::string sum =
      fmt::format("{} {} 1", grouped(span, Additive), step > 0 ? '+' : '-');
  return replace(span, standsAs(span, Additive) ? sum : "(" + sum + ")",
                 context, category);
}

/// In C++ it keeps its type, which may be an enum or decide between overloads.
MaybeEdit Rewriter::changeNamedConstant(Span span, Span context, int step,
                                        const format::Site &site) const {
  constexpr StringLiteral category = "constant";
  MaybeEdit edit =
      step == 0 ? replace(span, site.isFloat ? "0.0" : "0", context, category)
                : add(span, step, context, category);
  if (edit && isCxx)
    edit->replacement = fmt::format(
        "{}decltype({})({})", wouldJoin(text[span].begin()[-1], 'd') ? " " : "",
        text[span],
        step == 0 ? "0"
                  : fmt::format("({})({}) + {}",
                                site.isFloat ? "long double" : "long long",
                                text[span], step));
  return edit;
}

MaybeEdit Rewriter::changeConstant(Span span, Span context, int step,
                                   const format::Site &site, int sign) const {
  constexpr StringLiteral category = "constant";
  span = withoutParentheses(text, span);
  if (span.empty() || text[span.first].text == "{" ||
      loosestIn(text, span) == Assignment)
    return std::nullopt;
  for (auto [no, yes] : {std::pair{"false", "true"}, {"FALSE", "TRUE"}}) {
    // Only the other truth value is worth trying.
    if (text[span] == no || text[span] == yes)
      return step != (text[span] == no ? 1 : 0)
                 ? std::nullopt
                 : replace(span, step == 1 ? yes : no, context, category);
  }
  std::optional<IntegerLiteral> literal = readInteger(text, span);
  if (!literal)
    return changeNamedConstant(span, context, step * sign, site);
  auto bits = static_cast<uint64_t>(literal->value * sign);
  if (!site.isFloat &&
      (bits & maskTrailingOnes<uint64_t>(site.width)) != site.constant)
    return std::nullopt;
  int64_t value = step == 0 ? 0 : literal->value + int64_t{step} * sign;
  // Braces would refuse to narrow it to an unsigned type.
  if (value < 0 && literal->value == 0 && text[span.first - 1].text == "{")
    return std::nullopt;
  std::string number =
      (literal->isHex ? fmt::format("{:#x}", value) : std::to_string(value)) +
      literal->suffix.str();
  bool followsMinus = value < 0 && text[span.first - 1].text == "-";
  return replace(span, followsMinus ? "(" + number + ")" : number, context,
                 category);
}

MaybeEdit Rewriter::remove(Span span, ArrayRef<Span> parts,
                           StringRef category) const {
  std::vector<std::string> kept, shown;
  for (Span part : parts) {
    // A shift may be a stream's.
    if (!hasEffects(text, part) && loosestIn(text, part) != Shift)
      continue;
    kept.push_back(fmt::format("(void)({})", text[part]));
    shown.push_back(spell(part));
  }
  std::string rest = kept.empty() ? "(void)0" : join(kept, ", ");
  MaybeEdit edit =
      replace(span, kept.size() > 1 ? "(" + rest + ")" : rest, span, category);
  if (edit)
    edit->description =
        kept.empty()
            ? fmt::format("`{}` was removed", spell(span))
            : fmt::format("`{}` became `{}`", spell(span), join(shown, ", "));
  return edit;
}

} // namespace covpath::mutants
