// Writes the part of a file that holds sequences.

#pragma once

#include "testgen/emit/FileWriter.h"
#include "testgen/sequences/emit/Descriptions.h"

namespace covpath::testgen::sequences {

/// The line by which a file is known to have sequences.
inline constexpr llvm::StringLiteral sectionMarker = "// covpath: sequences";

/// Sets the text of `file.appendix`.
void writeSection(const Interface &interface, ArrayRef<NamedTest> tests,
                  TestFile &file);

/// The test in which a line of such a file lies; or empty.
std::string testAtLine(StringRef text, size_t line);

/// A whole program that shows a fault.
std::string programFor(const Interface &interface, const Fault &fault);

} // namespace covpath::testgen::sequences
