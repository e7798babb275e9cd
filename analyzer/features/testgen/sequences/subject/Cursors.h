// Parses source text with libclang, and makes its C interface easier to use.

#pragma once

#include "support/Support.h"

#include <clang-c/Index.h>

namespace covpath::testgen::sequences {

class ParsedText {
public:
  /// `flags` must name the language.
  static Expected<std::unique_ptr<ParsedText>>
  parse(const std::string &text, ArrayRef<std::string> flags);
  ParsedText(const ParsedText &) = delete;
  ~ParsedText();

  CXCursor root() const { return clang_getTranslationUnitCursor(unit); }
  /// The first error; or empty.
  std::string error() const;

private:
  ParsedText() = default;

  CXIndex index = clang_createIndex(0, 0);
  CXTranslationUnit unit = nullptr;
};

std::string textOf(CXString text);
std::string nameOf(CXCursor cursor);
/// With its namespaces and classes.
std::string qualifiedName(CXCursor cursor);
/// The file in which it is written, or in which its macro is used.
std::string fileOf(CXCursor cursor);
std::vector<CXCursor> childrenOf(CXCursor cursor);
std::string spellingOf(CXType type);

} // namespace covpath::testgen::sequences
