// The source text that the harness's driver and a written test have in common.

#pragma once

#include "testgen/sequences/data/Interface.h"

namespace covpath::testgen::sequences {

/// It must come before any header.
inline constexpr char featureMacro[] =
    "#ifndef _DEFAULT_SOURCE\n#define _DEFAULT_SOURCE\n#endif\n";

/// The library's headers, and the standard ones that tests and helpers use.
std::string includeLines(const Interface &interface);

/// The definitions in an operation's `helper`, each ending in a line break.
std::vector<std::string> definitionsIn(StringRef helper);

/// Makes `new` use `malloc` even under ASan, so that it fails along with that.
extern const char *const replacedNew;

} // namespace covpath::testgen::sequences
