// Gathers the values with which a search starts.

#pragma once

#include "testgen/execute/Builder.h"
#include "testgen/sequences/search/Values.h"

namespace covpath::testgen::sequences {

/// Sets the dictionaries, from the library linked with its driver.
void readConstants(const llvm::Module &module, const Interface &interface,
                   Vocabulary &vocabulary);

/// The strings in the user's tests, and the small data files beside those.
std::vector<std::string> examplesIn(const Context &context,
                                    const Subjects &subjects);

} // namespace covpath::testgen::sequences
