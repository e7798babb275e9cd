// Guesses the shapes of a function's pointers, which debug information drops.

#pragma once

#include "source/SourceText.h"
#include "testgen/data/Signature.h"

#include "llvm/IR/Function.h"

namespace covpath::testgen {

/// Sets each parameter's shape and its basis. `texts` are the files of the
/// module, the function's own first. It puts the function into SSA form.
void guessShapes(llvm::Function &function,
                 ArrayRef<const source::SourceText *> texts,
                 Signature &signature);

/// Whether a parameter's name suggests a number of elements.
bool soundsLikeLength(StringRef name);
/// Whether it suggests a pointer past the last element.
bool soundsLikeEnd(StringRef name);

} // namespace covpath::testgen
