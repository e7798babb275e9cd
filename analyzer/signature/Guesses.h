// Guesses the shapes of a function's pointers, which debug information drops.

#ifndef COVPATH_SIGNATURE_GUESSES_H
#define COVPATH_SIGNATURE_GUESSES_H

#include "signature/Signature.h"
#include "source/SourceText.h"

#include "llvm/ADT/ArrayRef.h"

namespace covpath::signature {

/// Where a parameter's shape comes from.
enum class Basis : uint8_t {
  None, ///< It has no shape.
  Given,
  Declaration,
  Use,
  Trial ///< It has ample room, which can be cut to what the tests need.
};

/// Sets the shapes, and returns each parameter's basis. `texts` are the files
/// of the module, the function's own first. It puts the function into SSA form.
std::vector<Basis> guessShapes(llvm::Function &function,
                               llvm::ArrayRef<const source::SourceText *> texts,
                               Signature &signature);

} // namespace covpath::signature

#endif
