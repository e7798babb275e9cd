// Writes one function's table, and the loop that runs it.

#pragma once

#include "testgen/emit/Expectations.h"

namespace covpath::testgen {

/// Starts the comment that says whose table follows, and with which shapes.
inline constexpr llvm::StringLiteral tableMarker = "// covpath:";

/// The struct, its array and the test get their names from `stem`. Without a
/// framework, a wrong answer is reported under `label`.
std::string writeTable(const Table &table, const std::string &stem,
                       const std::string &label, const std::string &suite,
                       Style style, Expectations &expectations);

/// As a line comment that cannot swallow the next line.
std::string commentLine(StringRef text);

} // namespace covpath::testgen
