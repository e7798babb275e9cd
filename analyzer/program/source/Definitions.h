// Finds the functions that a file defines and that the compiler may leave out.
//
// It reads tokens before preprocessing, so it passes over what it is not sure
// of, such as a function that a macro defines.

#pragma once

#include "source/SourceText.h"

namespace covpath::source {

struct Definition {
  std::string name; ///< With its scopes, as in `io::File::size`.
  ptrdiff_t first;  ///< The first token of its declaration.
  ptrdiff_t word;   ///< The first token of its own name.
  Span parameters;  ///< With their parentheses.
  Span body;        ///< With its braces.
};

/// Those that are inline, static or templates, in source order.
std::vector<Definition> findOptionalDefinitions(const SourceText &text);

/// The lines of a file that the compiler has surely seen.
class SeenLines {
public:
  /// One arm of an `#if` counts as seen if it holds a line of `compiled`, which
  /// must be sorted, or if it is the file's include guard.
  SeenLines(const SourceText &text, ArrayRef<uint32_t> compiled);

  bool contains(uint32_t line) const {
    return line < isSeen.size() && isSeen[line];
  }
  /// The names in the `#include` directives among them.
  const std::vector<StringRef> &includes() const { return included; }

private:
  std::vector<bool> isSeen;
  std::vector<StringRef> included;
};

/// The declaration of the function whose name is on `line`, up to its body.
std::string declarationAt(const SourceText &text, uint32_t line);

} // namespace covpath::source
