// Writes one function's table, and the loop that runs it.

#ifndef COVPATH_TESTFILE_TABLEWRITER_H
#define COVPATH_TESTFILE_TABLEWRITER_H

#include "testfile/Expectations.h"

namespace covpath::testfile {

/// Starts the comment that says whose table follows, and with which shapes.
inline constexpr llvm::StringLiteral tableMarker = "// covpath:";

/// The struct, its array and the test get their names from `stem`. Without a
/// framework, a wrong answer is reported under `label`.
std::string writeTable(const Table &table, const std::string &stem,
                       const std::string &label, const std::string &suite,
                       Style style, Expectations &expectations);

/// As a line comment that cannot swallow the next line.
std::string commentLine(llvm::StringRef text);

} // namespace covpath::testfile

#endif
