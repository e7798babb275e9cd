// Writes values as initialisers of C and C++.

#pragma once

#include "testgen/data/TestCase.h"

namespace covpath::testgen {

/// Only C can name the elements of an array that it sets.
std::string literal(const Slot &type, const DataValue &value, bool isCxx);

/// `width` is 32 for a `float`.
std::string floatLiteral(double number, unsigned width);
std::string characterLiteral(char letter);
/// As a string literal.
std::string quoted(StringRef text);

/// "mean(values = {1, 2}, count = 2)", for a person to read.
std::string callText(const Signature &signature, const DataValue &input,
                     bool hasNames = true);

/// For a test that has not answered.
Finding findingOf(const Signature &signature, const TestCase &test);

} // namespace covpath::testgen
