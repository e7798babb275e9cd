// Puts sequences into a file, beside any tables, and makes sure that it builds
// without warnings and passes.

#pragma once

#include "testgen/emit/Packaging.h"
#include "testgen/sequences/emit/Descriptions.h"
#include "testgen/sequences/execute/Library.h"

namespace covpath::testgen::sequences {

struct Assembly {
  const Context &context;
  const Library &library;
  Packager &packager;
  ArrayRef<SubjectTable> tables; ///< They are known to pass.
  Recipe recipe;
  Needs needs; ///< Of the sequences.
  Flags flags; ///< With which the headers compile.
};

/// Returns the file's text. It drops the tests that fail there, with a note.
Expected<std::string> assemble(const Assembly &assembly,
                               std::vector<NamedTest> &tests, Notes &notes);

} // namespace covpath::testgen::sequences
