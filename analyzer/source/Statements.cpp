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

} // namespace

std::string statementAt(const SourceText &text, uint32_t line,
                        uint32_t column) {
  std::optional<ptrdiff_t> token = text.tokenAt(line, column);
  if (!token)
    return "";
  ptrdiff_t first = statementStart(text, *token), end = first;
  for (; end - first < maxStatementTokens && text[end].text != ")" &&
         !partsStatements(text[end].text);
       ++end)
    if (text[end].text == "(")
      end = text.partner(end).value_or(end);
  return end == first ? "" : text.spell(first, end - 1);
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

} // namespace covpath::source
