// The macros and functions that written tests use.

#pragma once

#include "testgen/emit/Expectations.h"
#include "testgen/sequences/data/Interface.h"

namespace covpath::testgen::sequences {

/// A failed check prints "FILE:LINE: MACRO", then this, and then a literal.
inline constexpr llvm::StringLiteral actualMarker = " fails, as the answer is ";

/// Defines those that `code` uses.
std::string supportFor(StringRef code, const Interface &interface, Style style);

} // namespace covpath::testgen::sequences
