// Reads initialisers of C and C++, as covpath or a person has written them.

#ifndef COVPATH_TESTFILE_INITIALIZERS_H
#define COVPATH_TESTFILE_INITIALIZERS_H

#include "source/SourceText.h"
#include "testfile/Table.h"

namespace covpath::testfile {

/// It takes literals, enumerators, the limits' macros, casts, designators and
/// simple arithmetic. It moves `at` past the value, or to where it fails.
llvm::Expected<DataValue> readInitializer(const DataType &type,
                                          const source::SourceText &text,
                                          ptrdiff_t &at);

} // namespace covpath::testfile

#endif
