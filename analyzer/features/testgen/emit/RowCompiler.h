// Finds the values in a file's rows, by letting clang compile them.

#pragma once

#include "testgen/emit/Editor.h"
#include "testgen/emit/Trial.h"

namespace covpath::testgen {

/// Gives each row its test and its values, and drops the rows that a false
/// `#if` hides. `command` builds and runs the file, and clang takes the place
/// of its compiler. An error names the line.
Error compileRows(const Editor &editor, MutableArrayRef<StoredTable> tables,
                  const Destination &destination, StringRef command,
                  const Toolchain &toolchain);

} // namespace covpath::testgen
