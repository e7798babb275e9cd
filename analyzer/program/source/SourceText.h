// A source file's text, by line and by token.

#pragma once

#include "support/Support.h"

#include <optional>

namespace covpath::source {

struct Token {
  StringRef text;
  uint32_t line, column;

  bool isWord() const;
};

/// The tokens from `first` to `last`.
struct Span {
  ptrdiff_t first, last;

  bool empty() const { return last < first; }
  bool operator==(const Span &) const = default;
};

/// The tokens are those of C++, without comments and preprocessor directives.
/// `>>` counts as two, since it may close two lists of template arguments.
class SourceText {
public:
  explicit SourceText(std::string contents);
  SourceText(const SourceText &) = delete;
  SourceText &operator=(const SourceText &) = delete;

  StringRef contents() const { return text; }
  uint32_t lineCount() const { return lineStarts.size(); }
  /// Lines count from 1. One that does not exist is empty.
  StringRef line(uint32_t number) const;

  ptrdiff_t tokenCount() const { return std::ssize(tokens); }
  /// An index out of range gives a token with no text.
  const Token &operator[](ptrdiff_t index) const;
  /// False for an index out of range, even on line 0, so it can end a loop.
  bool isOnLine(ptrdiff_t index, uint32_t line) const {
    return line != 0 && (*this)[index].line == line;
  }
  /// The first token at or after a place.
  ptrdiff_t tokenFrom(uint32_t line, uint32_t column) const;
  std::optional<ptrdiff_t> tokenAt(uint32_t line, uint32_t column) const;
  /// The bracket that pairs with the one at `index`.
  std::optional<ptrdiff_t> partner(ptrdiff_t index) const;

  /// Whether a directive stands between two tokens, so that not all of the text
  /// between them need have been compiled.
  bool hasDirective(ptrdiff_t first, ptrdiff_t last) const;

  /// The tokens from `first` to `last` on one line, shortened if they are many.
  std::string spell(ptrdiff_t first, ptrdiff_t last) const;
  /// A span that is not empty, just as the file has it.
  StringRef operator[](Span span) const {
    const char *start = (*this)[span.first].text.begin();
    return {start, static_cast<size_t>((*this)[span.last].text.end() - start)};
  }

private:
  void tokenize();
  void pairBrackets();

  std::string text;
  std::vector<size_t> lineStarts;
  std::vector<Token> tokens;
  std::vector<ptrdiff_t> partners;
};

} // namespace covpath::source
