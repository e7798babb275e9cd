// Finds the text of a condition from the place of one token in it.
//
// This reads tokens before preprocessing, so it cannot parse. It gives up where
// it is not sure, and the caller then describes the condition from the IR.

#include "source/Operands.h"

#include "source/Walker.h"

using namespace llvm;

namespace covpath::source {
namespace {

class Finder : Walker {
public:
  Finder(const SourceText &text, bool mayBeValue)
      : Walker(text), mayBeValue(mayBeValue) {}

  std::optional<Operand> find(ptrdiff_t token) const {
    Operand operand{token, token};
    if (isControl(at(token)) || at(token) == ":")
      return wholeTest(token);
    for (;; ++operand.depth) {
      if (!widen(operand) || operand.depth > 32)
        return std::nullopt;
      addWrappingNegations(operand);
      if (isTested(operand))
        break;
      if (isAnd(at(operand.first - 1)) || isOr(at(operand.first - 1)))
        return std::nullopt;
      // It is part of a larger expression, or is no condition at all.
      std::optional<ptrdiff_t> open = enclosingBracket(operand.first);
      std::optional<ptrdiff_t> close =
          open ? text.partner(*open) : std::nullopt;
      if (!open || !close || at(*open) == "{" || isControl(at(*open - 1)))
        return std::nullopt;
      operand.first = *open;
      operand.last = *close;
    }
    findNegations(operand);
    return operand;
  }

private:
  /// Extends the operand to the operators that bind less tightly than it.
  bool widen(Operand &operand) const {
    ptrdiff_t start = operand.first, end = operand.last;
    if (isOpener(at(end)))
      end = text.partner(end).value_or(end);
    if (isCloser(at(start)))
      start = text.partner(start).value_or(start);
    // All that is assigned belongs to an assignment or a declaration.
    bool assigns = isAssignment(at(end));
    for (++end; !isCloser(at(end)) && !isOneOf(at(end), {"", ";", ","}) &&
                (assigns || !endsOperand(at(end)));
         ++end) {
      if (end > operand.last + maxReach)
        return false;
      assigns |= isAssignment(at(end));
      if (isOpener(at(end)))
        end = text.partner(end).value_or(end + maxReach);
      else if (at(end) == "<")
        end = templateEnd(end);
    }
    // Assignments and commas are part of it only if it fills its brackets.
    bool isLast = isCloser(at(end)) || at(end) == ";";
    for (--start; !endsOperand(at(start)) && !isOpener(at(start));
         start = stepLeft(start)) {
      StringRef token = at(start);
      if (start < operand.first - maxReach)
        return false;
      if ((startsExpression(token) && token != "not") ||
          closesControlHead(start) ||
          (token == "}" && !isOneOf(at(start + 1), {".", "(", "==", "!="})) ||
          (!isLast && (isAssignment(token) || token == ",")))
        break;
    }
    operand.first = start + 1;
    operand.last = end - 1;
    return true;
  }

  /// Whether the parenthesis at `index` only groups.
  bool isGrouping(ptrdiff_t index) const {
    const Token &before = text[index - 1];
    return at(index) == "(" &&
           (before.isWord() ? startsExpression(before.text)
                            : closesControlHead(index - 1) ||
                                  !isOneOf(before.text, {")", "]", ">"}));
  }

  /// `!(a < b)` reads better as a whole, but `(a < b)` without its parentheses.
  void addWrappingNegations(Operand &operand) const {
    ptrdiff_t first = operand.first, last = operand.last;
    while (isGrouping(first - 1) && text.partner(first - 1) == last + 1 &&
           (endsOperand(at(last + 2)) || at(last + 2) == ")")) {
      --first;
      ++last;
      if (!isNot(at(first - 1)))
        continue;
      while (isNot(at(first - 1)))
        --first;
      operand.first = first;
      operand.last = last;
    }
  }

  /// Looks outward for what tests the operand.
  bool isTested(Operand &operand) const {
    ptrdiff_t first = operand.first, last = operand.last;
    for (bool isAlone = true, endsValue = false;;) {
      StringRef before = at(first - 1), after = at(last + 1);
      bool isJoined = isAnd(before) || isOr(before);
      // A cast or an operator to the left of the parentheses makes it a part.
      if (!isJoined && first != operand.first && !isOpener(before) &&
          !endsOperand(before) && !startsExpression(before) &&
          !isAssignment(before) && before != "," &&
          !closesControlHead(first - 1))
        return endsValue;
      if (isAnd(after) || isOr(after) || after == "?") {
        operand.trueComesFirst ^= isOr(after);
        return true;
      }
      isAlone &= !isJoined && before != ":";
      endsValue |= mayBeValue && isJoined;
      std::optional<ptrdiff_t> open = enclosingBracket(first);
      // The first arm of a `?:` is tested if the whole is.
      if (open && before == "?" && after == ":") {
        last = text.partner(*open).value_or(last + 1) - 1;
        after = at(last + 1);
        isAlone = false;
      }
      if (!open || (after != ")" && after != ";"))
        return endsValue;
      StringRef keyword = at(*open - 1);
      if (isControl(keyword)) {
        operand.isWholeLoopTest = isAlone && isLoop(keyword);
        return endsValue ||
               (keyword == "for" ? after == ";" && hasSemicolon(*open, first)
                                 : after == ")");
      }
      if (after != ")" || !isGrouping(*open))
        return endsValue;
      ++last;
      for (first = *open; isNot(at(first - 1)); --first)
        operand.trueComesFirst = !operand.trueComesFirst;
    }
  }

  bool hasSemicolon(ptrdiff_t from, ptrdiff_t to) const {
    for (; from < to; ++from)
      if (at(from) == ";")
        return true;
    return false;
  }

  /// Whether no binary operator stands between `first` and `last`.
  bool isUnary(ptrdiff_t first, ptrdiff_t last) const {
    while (first < last &&
           (isNot(at(first)) ||
            isOneOf(at(first), {"*", "&", "-", "~", "++", "--"})))
      ++first;
    for (ptrdiff_t index = last; index >= first; index = stepLeft(index)) {
      StringRef token = at(index);
      bool isPostfix = isCloser(token) ||
                       isOneOf(token, {".", "->", "::", "++", "--"}) ||
                       (token == ">" && stepLeft(index) != index - 1);
      if (!text[index].isWord() && !isPostfix)
        return false;
    }
    return true;
  }

  void findNegations(Operand &operand) const {
    ptrdiff_t first = operand.first, last = operand.last;
    while (first < last) {
      if (at(first) == "(" && text.partner(first) == last)
        --last;
      else if (isNot(at(first)) && isUnary(first, last))
        operand.negations.push_back(first);
      else if (at(first) != "__extension__")
        break;
      ++first;
    }
  }

  /// `token` is `if`, `while`, `for`, or the colon of a range-for.
  std::optional<Operand> wholeTest(ptrdiff_t token) const {
    bool isRange = at(token) == ":";
    ptrdiff_t open = isRange ? enclosingBracket(token).value_or(0) : token + 1;
    std::optional<ptrdiff_t> close = text.partner(open);
    if (!close || !isControl(at(open - 1)))
      return std::nullopt;
    Operand operand{open + 1, *close - 1, {}, 0, true, true, isRange};
    if (at(token) == "for") {
      std::vector<ptrdiff_t> semicolons;
      for (ptrdiff_t index = *close - 1; index > open; index = stepLeft(index))
        if (at(index) == ";")
          semicolons.push_back(index);
      if (semicolons.size() != 2)
        return std::nullopt;
      operand.first = semicolons[1] + 1;
      operand.last = semicolons[0] - 1;
    }
    return operand;
  }

  bool mayBeValue;
};

} // namespace

std::optional<Operand> findOperand(const SourceText &text, ptrdiff_t token,
                                   bool mayBeValue) {
  return Finder(text, mayBeValue).find(token);
}

std::optional<ptrdiff_t> keywordOfTestedChoice(const SourceText &text,
                                               ptrdiff_t token) {
  std::optional<ptrdiff_t> close = text.partner(token - 1);
  if (!close || !isOneOf(text[token - 2].text, {"if", "while"}))
    return std::nullopt;
  for (ptrdiff_t index = token; index < *close; ++index) {
    if (text[index].text == "?")
      return token - 2;
    index = std::max(index, text.partner(index).value_or(index));
  }
  return std::nullopt;
}

std::vector<Span> caseLabelsOf(const SourceText &text, ptrdiff_t keyword) {
  auto bodyOf = [&](ptrdiff_t at) {
    return text.partner(at + 1).value_or(at) + 1;
  };
  ptrdiff_t body = bodyOf(keyword), end = text.partner(body).value_or(body);
  if (text.hasDirective(body, end))
    return {};
  std::vector<Span> labels;
  std::optional<ptrdiff_t> label;
  for (ptrdiff_t index = body; index < end; ++index) {
    StringRef word = text[index].text;
    if (word == "switch") {
      index = std::max(index, text.partner(bodyOf(index)).value_or(index));
    } else if (word == "case") {
      label = index + 1;
    } else if (label && word == "...") {
      return {};
    } else if (label && word == ":") {
      labels.push_back({*label, index - 1});
      label.reset();
    }
  }
  return labels;
}

std::vector<std::string> caseLabelsBefore(const SourceText &text,
                                          ptrdiff_t token) {
  std::vector<std::string> labels;
  std::optional<ptrdiff_t> colon;
  for (ptrdiff_t index = token - 1; index > token - maxReach; --index) {
    StringRef word = text[index].text;
    if (word.empty() || isOneOf(word, {";", "}", "switch"}))
      break;
    if (word == ":")
      colon = index;
    else if (word == "case" && colon)
      labels.push_back(text.spell(index + 1, *colon - 1));
  }
  std::ranges::reverse(labels);
  return labels;
}

bool isDefaulted(const SourceText &text, uint32_t line, StringRef name) {
  StringRef word = name.starts_with("operator") ? "operator" : name.ltrim('~');
  bool found = false;
  for (ptrdiff_t index = text.tokenFrom(line, 0); text.isOnLine(index, line);
       ++index) {
    bool isNamed = text[index].text == word &&
                   (text[index - 1].text == "~") == name.starts_with("~") &&
                   (word == "operator" || text[index + 1].text == "(");
    if (!isNamed)
      continue;
    ptrdiff_t end = index;
    while (!isOneOf(text[end].text, {"", ";", "{"}))
      end =
          text[end].text == "(" ? text.partner(end).value_or(end) + 1 : end + 1;
    // An overload with a body on the same line might be the one asked about.
    if (text[end].text == "{")
      return false;
    found |= text[end - 1].text == "default";
  }
  return found;
}

} // namespace covpath::source
