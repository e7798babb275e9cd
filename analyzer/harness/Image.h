// Lays arguments out in the harness's memory, and reads answers back.

#ifndef COVPATH_HARNESS_IMAGE_H
#define COVPATH_HARNESS_IMAGE_H

#include "format/Harness.h"
#include "signature/DataValue.h"
#include "signature/Signature.h"

namespace covpath::harness {

/// What one of the request's blocks holds.
struct Contents {
  /// The struct of the arguments, or the type whose elements these are. Null
  /// for the result.
  const signature::DataType *owner;
  signature::ValuePath path;
  std::string bytes; ///< Only of what the function must not change.
};

/// Fills the request's blocks and links. Fails if they do not fit.
std::optional<std::vector<Contents>>
layOut(const signature::Signature &signature, const signature::DataValue &input,
       format::harness::Shared &shared);

/// Takes an address, a length, and whether to stop after a zero. It returns
/// less where the memory cannot be read.
using Peek = llvm::function_ref<std::string(uint64_t, uint64_t, bool)>;

/// Of a call that has returned. Fails if a part of it cannot be read, or is too
/// large for a test.
std::optional<signature::Answer>
readAnswer(const signature::Signature &signature,
           const signature::DataValue &input, llvm::ArrayRef<Contents> contents,
           const format::harness::Shared &shared, Peek peek);

} // namespace covpath::harness

#endif
