// Writes values as initialisers of C and C++.

#ifndef COVPATH_TESTFILE_LITERALS_H
#define COVPATH_TESTFILE_LITERALS_H

#include "testfile/Table.h"

namespace covpath::testfile {

/// Only C can name the elements of an array that it sets.
std::string literal(const DataType &type, const DataValue &value, bool isCxx);

/// As a string literal.
std::string quoted(llvm::StringRef text);

/// "mean({1, 2}, 2)", for a person to read.
std::string callText(const signature::Signature &signature,
                     const DataValue &input);

} // namespace covpath::testfile

#endif
