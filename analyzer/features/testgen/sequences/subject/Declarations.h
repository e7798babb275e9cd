// Reads the public functions, classes and constants that some headers declare.

#pragma once

#include "testgen/sequences/data/Interface.h"

namespace covpath::testgen::sequences {

struct HeaderSet {
  std::string includes;           ///< The lines that include them.
  std::vector<std::string> flags; ///< For the compiler, with the language.
  std::string builtinFolder;      ///< Where clang has such headers as stddef.h.
  bool isCxx = false;
  bool readsVariables = false; ///< The numbers in globals are then as fields.
  /// Whether what a file declares is public. It takes an absolute path.
  std::function<bool(const std::string &)> isPublic;
  /// The instances of class templates that the library's code has.
  std::vector<std::string> instances;
  /// The text of the source file that defines a symbol; or empty.
  std::function<StringRef(const std::string &)> sourceOf;
};

Expected<Interface> readInterface(const HeaderSet &headers);

} // namespace covpath::testgen::sequences
