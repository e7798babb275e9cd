// A source file's text, by line and by token.

#include "source/SourceText.h"

#include "support/Lines.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::source {
namespace {

constexpr size_t maxSpelling = 100;

bool isWordPart(char letter) {
  return isAlnum(letter) || letter == '_' || letter == '$' || !isASCII(letter);
}

size_t lengthThrough(StringRef rest, StringRef end, size_t from) {
  size_t at = rest.find(end, from);
  return at == StringRef::npos ? rest.size() : at + end.size();
}

/// Up to a line break that has no backslash before it.
size_t logicalLineLength(StringRef rest) {
  size_t end = rest.find('\n');
  while (end != StringRef::npos &&
         rest.take_front(end).rtrim('\r').ends_with("\\"))
    end = rest.find('\n', end + 1);
  return std::min(end, rest.size());
}

size_t quotedLength(StringRef rest) {
  size_t size = 1;
  while (size < rest.size() && rest[size] != rest[0] && rest[size] != '\n')
    size += rest[size] == '\\' ? 2 : 1;
  return std::min(size + 1, rest.size());
}

size_t directiveLength(StringRef rest) {
  size_t size = 0;
  for (size_t end = logicalLineLength(rest); size < end;) {
    StringRef here = rest.substr(size);
    if (here.starts_with("//"))
      return end;
    if (here.starts_with("/*")) {
      size += lengthThrough(here, "*/", 2);
      end = size + logicalLineLength(rest.substr(size));
    } else {
      size += here[0] == '"' ? quotedLength(here) : 1;
    }
  }
  return size;
}

/// The length of the white space, comment or directive at the start, or 0.
size_t gapLength(StringRef rest) {
  if (isSpace(rest[0]) || rest[0] == '\\')
    return 1;
  if (rest.starts_with("/*"))
    return lengthThrough(rest, "*/", 2);
  if (rest.starts_with("//"))
    return logicalLineLength(rest);
  return rest[0] == '#' ? directiveLength(rest) : 0;
}

size_t tokenLength(StringRef rest) {
  if (rest[0] == '"' || rest[0] == '\'')
    return quotedLength(rest);
  if (isDigit(rest[0]))
    return rest
        .take_while(
            [](char c) { return isWordPart(c) || c == '.' || c == '\''; })
        .size();
  if (StringRef word = rest.take_while(isWordPart); !word.empty()) {
    StringRef after = rest.substr(word.size());
    if (!is_contained({"R", "LR", "uR", "UR", "u8R"}, word) ||
        !after.starts_with("\""))
      return word.size();
    std::string end = (")" + after.drop_front().split('(').first + "\"").str();
    return lengthThrough(rest, end, word.size());
  }
  for (StringRef sign : {"<=>", "<<=", ">>=", "...", "::", "->", "&&", "||",
                         "==",  "!=",  "<=",  ">=",  "<<", "++", "--", "+=",
                         "-=",  "*=",  "/=",  "%=",  "&=", "|=", "^="})
    if (rest.starts_with(sign))
      return sign.size();
  return 1;
}

} // namespace

bool Token::isWord() const { return !text.empty() && isWordPart(text[0]); }

SourceText::SourceText(std::string contents) : text(std::move(contents)) {
  lineStarts.push_back(0);
  for (size_t at = 0; at + 1 < text.size(); ++at)
    if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n'))
      lineStarts.push_back(at + 1);
  tokenize();
  pairBrackets();
}

void SourceText::tokenize() {
  StringRef all = text;
  uint32_t line = 1;
  for (size_t at = all.size() - withoutByteOrderMark(all).size();
       at < all.size();) {
    if (size_t gap = gapLength(all.substr(at))) {
      at += gap;
      continue;
    }
    while (line < lineStarts.size() && lineStarts[line] <= at)
      ++line;
    auto column = static_cast<uint32_t>(at - lineStarts[line - 1] + 1);
    tokens.push_back(
        {all.substr(at, tokenLength(all.substr(at))), line, column});
    at += tokens.back().text.size();
  }
}

/// The arms of an `#if` can leave brackets unbalanced. A closing bracket then
/// pairs with the nearest open one of its kind that no brace hides.
void SourceText::pairBrackets() {
  constexpr StringLiteral openers = "([{", closers = ")]}";
  partners.assign(tokens.size(), -1);
  std::vector<ptrdiff_t> open;
  for (ptrdiff_t index = 0; index < std::ssize(tokens); ++index) {
    char sign = tokens[index].text[0];
    if (openers.contains(sign))
      open.push_back(index);
    if (!closers.contains(sign))
      continue;
    char wanted = openers[closers.find(sign)];
    auto top = [&] { return open.empty() ? '{' : tokens[open.back()].text[0]; };
    while (top() != wanted && top() != '{')
      open.pop_back();
    if (!open.empty() && top() == wanted) {
      partners[index] = open.back();
      partners[open.back()] = index;
      open.pop_back();
    }
  }
}

StringRef SourceText::line(uint32_t number) const {
  if (number == 0 || number > lineCount())
    return "";
  size_t end = number < lineCount() ? lineStarts[number] : text.size();
  return StringRef(text).slice(lineStarts[number - 1], end).rtrim("\r\n");
}

const Token &SourceText::operator[](ptrdiff_t index) const {
  static const Token none{};
  return index >= 0 && index < std::ssize(tokens) ? tokens[index] : none;
}

ptrdiff_t SourceText::tokenFrom(uint32_t line, uint32_t column) const {
  return std::ranges::lower_bound(tokens, std::pair(line, column), {},
                                  [](const Token &token) {
                                    return std::pair(token.line, token.column);
                                  }) -
         tokens.begin();
}

std::optional<ptrdiff_t> SourceText::tokenAt(uint32_t line,
                                             uint32_t column) const {
  ptrdiff_t index = tokenFrom(line, column);
  const Token &token = (*this)[index];
  if (token.text.empty() || token.line != line || token.column != column)
    return std::nullopt;
  return index;
}

std::optional<ptrdiff_t> SourceText::partner(ptrdiff_t index) const {
  if (index < 0 || index >= std::ssize(partners) || partners[index] < 0)
    return std::nullopt;
  return partners[index];
}

bool SourceText::hasDirective(ptrdiff_t first, ptrdiff_t last) const {
  for (uint32_t number = (*this)[first].line; number < (*this)[last].line;
       ++number)
    if (line(number).ltrim().starts_with("#"))
      return true;
  return false;
}

std::string SourceText::spell(ptrdiff_t first, ptrdiff_t last) const {
  std::string result;
  for (ptrdiff_t index = first; index <= last; ++index) {
    const Token &token = (*this)[index], &before = (*this)[index - 1];
    if (index > first && result.size() + token.text.size() > maxSpelling)
      return result + " ...";
    bool breaksAtBracket =
        before.line != token.line && (before.text == "(" || token.text == ")");
    if (index > first && before.text.end() != token.text.begin() &&
        !breaksAtBracket)
      result += ' ';
    result += token.text;
  }
  return result;
}

} // namespace covpath::source
