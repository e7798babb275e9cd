// Changes the input of a program that takes any bytes.

#pragma once

#include "testgen/programs/execute/Runner.h"
#include "testgen/search/Random.h"

namespace covpath::testgen::programs {

/// It grows no input past `maxSize`, and may take pieces from `other`.
void changeBytes(Input &input, const Input &other, size_t maxSize,
                 const Dictionary &dictionary, Random &random);

/// Finds one operand of a run in the text, and puts the other in its place.
void replaceOperand(std::string &text, const wire::OperandPair &pair,
                    Random &random);

} // namespace covpath::testgen::programs
