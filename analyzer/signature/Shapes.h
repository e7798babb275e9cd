// The shape of a pointer parameter: how many elements it leads to, and whether
// they are an input.

#ifndef COVPATH_SIGNATURE_SHAPES_H
#define COVPATH_SIGNATURE_SHAPES_H

#include "signature/Signature.h"

namespace covpath::signature {

/// The most elements that a pointer can be given.
inline constexpr uint64_t maxElements = 1 << 14;

/// `text` is `one`, `string`, `string[N]`, `[N]` or `[PARAMETER]`, perhaps with
/// `out` in front, which alone means `out one`. The parameter may be a pointer
/// to the end, or the product of two.
llvm::Error applyShape(Signature &signature, llvm::StringRef parameter,
                       llvm::StringRef text);

/// Whether the parameter can be written, and can start as bytes of zero.
bool canBeOutput(const DataType &parameter);

/// "count", or "rows*columns".
std::string counterText(const Signature &signature, const DataType &parameter);

/// In the form that `applyShape` reads.
std::string shapeText(const Signature &signature, const DataType &parameter);

/// How many elements to give an array of unknown size, until tests show how
/// many it needs.
uint64_t ampleCount(const DataType &pointer);

/// Turns the `void` of a `void *` into bytes.
void setExtent(DataType &pointer, DataType::Extent extent, uint64_t count = 0);

} // namespace covpath::signature

#endif
