// Fits the shapes that were guessed to the tests that were chosen.

#pragma once

#include "testgen/search/Evaluator.h"

namespace covpath::testgen {

/// Cuts each array on trial, and the tests' inputs with it, to what the
/// function reaches. It changes the evaluator's signature.
void trimArrays(Evaluator &evaluator, MutableArrayRef<TestCase> tests);

/// Cuts each array on trial to the size that the tests need, and marks as
/// outputs those that no test gives a value. It changes the evaluator's
/// signature.
void fitShapes(Evaluator &evaluator, ArrayRef<TestCase> tests);

} // namespace covpath::testgen
