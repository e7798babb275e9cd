// Finds the extent of a statement or a function in the source's tokens.

#include "source/Statements.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace covpath::source {
namespace {

constexpr ptrdiff_t maxStatementTokens = 200;

bool partsStatements(StringRef token) {
  return is_contained({"", ";", "{", "}", "?", ":", "else", "do"}, token);
}

ptrdiff_t statementStart(const SourceText &text, ptrdiff_t from) {
  ptrdiff_t at = from;
  for (; from - at < maxStatementTokens; --at) {
    StringRef before = text[at - 1].text;
    if (partsStatements(before))
      break;
    if (before != ")" && before != "(")
      continue;
    ptrdiff_t open =
        before == "(" ? at - 1 : text.partner(at - 1).value_or(at - 1);
    if (is_contained({"if", "for", "while", "switch"}, text[open - 1].text))
      break;
    at = open + 1;
  }
  return at;
}

/// One past its last token.
ptrdiff_t statementEnd(const SourceText &text, ptrdiff_t first) {
  ptrdiff_t end = first;
  for (; end - first < maxStatementTokens && text[end].text != ")" &&
         !partsStatements(text[end].text);
       ++end)
    if (text[end].text == "(")
      end = text.partner(end).value_or(end);
  return end;
}

/// The keyword of the `if`, loop or `switch` that leads straight to a token.
std::optional<ptrdiff_t> controllerOf(const SourceText &text, ptrdiff_t at) {
  at -= text[at - 1].text == "{" ? 2 : 1;
  if (text[at].text == ")")
    return text.partner(at).value_or(at) - 1;
  if (text[at].text != "else" && text[at].text != ":")
    return std::nullopt;
  for (StringRef keyword = text[at].text == ":" ? "switch" : "if"; at >= 0;
       --at) {
    if (text[at].text == keyword)
      return at;
    if (text[at].text == "}")
      at = text.partner(at).value_or(at);
  }
  return std::nullopt;
}

} // namespace

std::string statementAt(const SourceText &text, uint32_t line,
                        uint32_t column) {
  std::optional<ptrdiff_t> token = text.tokenAt(line, column);
  if (!token)
    return "";
  ptrdiff_t first = statementStart(text, *token),
            end = statementEnd(text, first);
  return end == first ? "" : text.spell(first, end - 1);
}

std::optional<ptrdiff_t> afterPlainStatement(const SourceText &text,
                                             uint32_t line) {
  ptrdiff_t first = text.tokenFrom(line, 0), end = statementEnd(text, first);
  if (!is_contained({";", "{", "}", ":"}, text[first - 1].text) ||
      text[end].text != ";" ||
      is_contained({"if", "for", "while", "return", "goto", "break", "continue",
                    "throw"},
                   text[first].text) ||
      text.hasDirective(first, end + 1))
    return std::nullopt;
  return end + 1;
}

uint32_t endOfFunction(const SourceText &text, uint32_t first, uint32_t last) {
  for (ptrdiff_t at = text.tokenFrom(first, 0);
       !text[at].text.empty() && text[at].line <= last; ++at)
    if (std::optional<ptrdiff_t> close =
            text[at].text == "{" ? text.partner(at) : std::nullopt;
        close && text[*close].line >= last)
      return text[*close].line;
  return last;
}

std::vector<uint32_t> linesAffectedBy(const SourceText &text, uint32_t line) {
  std::vector<uint32_t> lines;
  auto addStatementAt = [&](ptrdiff_t at) {
    ptrdiff_t first = statementStart(text, at), end = statementEnd(text, first);
    for (; first < end; ++first)
      lines.push_back(text[first].line);
  };
  for (ptrdiff_t at = text.tokenFrom(line, 0); text.isOnLine(at, line); ++at) {
    StringRef word = text[at].text;
    bool isLabel = word == "case" || word == "default";
    bool isJump = is_contained({"break", "continue", "goto", "return"}, word) ||
                  (word == ";" && text[at - 1].line != line);
    if (isLabel) {
      ptrdiff_t colon = statementEnd(text, at);
      addStatementAt(colon + (text[colon + 1].text == "{" ? 2 : 1));
      at = std::max(at, colon);
      if (std::optional<ptrdiff_t> choice = controllerOf(text, colon + 1))
        addStatementAt(*choice + 2);
    } else if (std::optional<ptrdiff_t> keyword =
                   isJump ? controllerOf(text, at) : std::nullopt) {
      for (ptrdiff_t part = *keyword;
           part <= text.partner(*keyword + 1).value_or(*keyword); ++part)
        lines.push_back(text[part].line);
    } else if (isJump) {
      addStatementAt(at - 2);
    } else if (!partsStatements(word)) {
      addStatementAt(at);
    }
  }
  return lines;
}

} // namespace covpath::source
