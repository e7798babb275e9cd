// Declares the types and functions that a test needs.

#pragma once

#include "testgen/emit/Table.h"

#include <set>

namespace covpath::testgen {

/// It leaves out the types of `includedFiles`.
std::string declarationsFor(ArrayRef<Table> tables,
                            const std::set<std::string> &includedFiles,
                            bool isCxx);

} // namespace covpath::testgen
