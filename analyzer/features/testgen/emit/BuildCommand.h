// Writes the shell command that builds and runs a file of tests.

#pragma once

#include "testgen/emit/Expectations.h"
#include "testgen/execute/Builder.h"

#include <filesystem>

namespace covpath::testgen {

/// Where a file of tests lies.
struct Destination {
  /// `path` may be "-", for standard output.
  Destination(const std::string &path, bool isCxx);

  /// How the file and its command name another one: relative, unless the two
  /// share only the root.
  std::string pathTo(const std::string &file) const;
  /// Whether the command writes a file of this name.
  bool isProduct(StringRef file) const;

  std::filesystem::path folder; ///< Absolute.
  std::string name, program;    ///< Within the folder.
};

/// The choices that can decide whether a file builds.
struct Recipe {
  Style style;
  /// In place of declarations that are made from debug information.
  bool usesHeaders = true;
  /// The compiler that built the code, in place of `cc` and `c++`.
  bool usesClang = false;
  /// So that functions which no test calls need nothing linked.
  bool dropsUnusedCode = false;
};

/// The one to try first.
Recipe firstRecipe(Style style);

/// What a file of tests needs of the project.
struct Needs {
  std::vector<MapId> tested; ///< The file takes their flags.
  /// Their sources are compiled, or their objects taken where that fails.
  std::vector<MapId> linked;
  Flags includeFolders; ///< As `-I` flags, besides those of `tested`.
  std::set<std::string> externals;    ///< What none of those defines.
  std::vector<std::string> functions; ///< The symbols that get tests.
};

Expected<std::string> buildCommand(const Context &context, const Recipe &recipe,
                                   const Destination &destination,
                                   const Needs &needs);

} // namespace covpath::testgen
