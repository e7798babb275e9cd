// Parses source text with libclang.

#include "testgen/sequences/subject/Cursors.h"

using namespace llvm;

namespace covpath::testgen::sequences {

Expected<std::unique_ptr<ParsedText>>
ParsedText::parse(const std::string &text, ArrayRef<std::string> flags) {
  std::unique_ptr<ParsedText> parsed(new ParsedText);
  std::vector<const char *> words{"-w", "-ferror-limit=0"};
  for (const std::string &flag : flags)
    words.push_back(flag.c_str());
  // In the current folder, it would find a header there before any other.
  CXUnsavedFile file{"/covpath-headers", text.data(), text.size()};
  CXErrorCode error = clang_parseTranslationUnit2(
      parsed->index, file.Filename, words.data(), words.size(), &file, 1,
      CXTranslationUnit_DetailedPreprocessingRecord |
          CXTranslationUnit_SkipFunctionBodies,
      &parsed->unit);
  if (error != CXError_Success)
    return failure("libclang cannot read the headers (its error {}). A flag "
                   "of --cflags may be wrong",
                   static_cast<int>(error));
  return parsed;
}

ParsedText::~ParsedText() {
  clang_disposeTranslationUnit(unit);
  clang_disposeIndex(index);
}

std::string ParsedText::error() const {
  std::string text;
  for (unsigned at = 0; at < clang_getNumDiagnostics(unit) && text.empty();
       ++at) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit, at);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
      text = textOf(clang_formatDiagnostic(diagnostic,
                                           CXDiagnostic_DisplaySourceLocation));
    clang_disposeDiagnostic(diagnostic);
  }
  return text;
}

std::string textOf(CXString text) {
  std::string copy = StringRef(clang_getCString(text)).str();
  clang_disposeString(text);
  return copy;
}

std::string nameOf(CXCursor cursor) {
  return textOf(clang_getCursorSpelling(cursor));
}

std::string qualifiedName(CXCursor cursor) {
  std::string name = nameOf(cursor);
  for (CXCursor scope = clang_getCursorSemanticParent(cursor);
       clang_isDeclaration(scope.kind) != 0;
       scope = clang_getCursorSemanticParent(scope)) {
    bool isTransparent = scope.kind == CXCursor_LinkageSpec ||
                         clang_Cursor_isAnonymous(scope) != 0 ||
                         clang_Cursor_isInlineNamespace(scope) != 0 ||
                         (scope.kind == CXCursor_EnumDecl &&
                          clang_EnumDecl_isScoped(scope) == 0);
    if (!isTransparent)
      name.insert(0, nameOf(scope) + "::");
  }
  return name;
}

std::string fileOf(CXCursor cursor) {
  CXFile file = nullptr;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, nullptr,
                             nullptr, nullptr);
  return file ? textOf(clang_File_tryGetRealPathName(file)) : "";
}

std::vector<CXCursor> childrenOf(CXCursor cursor) {
  std::vector<CXCursor> children;
  clang_visitChildren(
      cursor,
      [](CXCursor child, CXCursor, CXClientData list) {
        static_cast<std::vector<CXCursor> *>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &children);
  return children;
}

std::string spellingOf(CXType type) {
  return textOf(clang_getTypeSpelling(type));
}

} // namespace covpath::testgen::sequences
