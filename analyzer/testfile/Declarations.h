// Declares the types and functions that a test needs.

#ifndef COVPATH_TESTFILE_DECLARATIONS_H
#define COVPATH_TESTFILE_DECLARATIONS_H

#include "testfile/Table.h"

#include <set>

namespace covpath::testfile {

/// It leaves out the types of `includedFiles`.
std::string declarationsFor(llvm::ArrayRef<Table> tables,
                            const std::set<std::string> &includedFiles,
                            bool isCxx);

} // namespace covpath::testfile

#endif
