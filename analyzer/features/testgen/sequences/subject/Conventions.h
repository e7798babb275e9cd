// Reads from names what types do not say: which parameter is a length or a set
// of flags, and which function sets an object up or frees it. A wrong guess
// costs coverage, but makes no wrong test, since each test must run cleanly.

#pragma once

#include "testgen/sequences/data/Interface.h"

namespace covpath::testgen::sequences {

/// `constants` are the headers' named integers. `sourceOf` gives the text of
/// the file that defines a symbol.
void applyConventions(Interface &interface, ArrayRef<NamedValue> constants,
                      function_ref<StringRef(const std::string &)> sourceOf);

/// Whether the parameter is the name of a file.
bool namesFile(const Parameter &parameter);

/// Refuses each operation that needs an object which no other can make.
void refuseUnmakeable(Interface &interface);

} // namespace covpath::testgen::sequences
