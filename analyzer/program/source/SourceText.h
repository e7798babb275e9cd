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

  /// An index out of range gives a token with no text.
  const Token &operator[](ptrdiff_t index) const;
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

private:
  void tokenize();
  void pairBrackets();

  std::string text;
  std::vector<size_t> lineStarts;
  std::vector<Token> tokens;
  std::vector<ptrdiff_t> partners;
};

} // namespace covpath::source
