// Lays arguments out in the harness's memory, and reads answers back.

#pragma once

#include "format/Harness.h"
#include "testgen/data/TestCase.h"

namespace covpath::testgen {

/// What one of the request's blocks holds.
struct Contents {
  /// The struct of the arguments, or the type whose elements these are. None
  /// for the result.
  std::optional<Slot> owner;
  ValuePath path;
  std::string bytes; ///< Only of what the function must not change.
};

/// Fills the request's blocks and links. Fails if they do not fit.
std::optional<std::vector<Contents>> layOut(const Signature &signature,
                                            const DataValue &input,
                                            format::harness::Shared &shared);

/// Takes an address, a length, and whether to stop after a zero. It returns
/// less where the memory cannot be read.
using Peek = function_ref<std::string(uint64_t, uint64_t, bool)>;

/// Of a call that has returned. Fails if a part of it cannot be read, or is too
/// large for a test.
std::optional<Answer> readAnswer(const Signature &signature,
                                 const DataValue &input,
                                 ArrayRef<Contents> contents,
                                 const format::harness::Shared &shared,
                                 Peek peek);

} // namespace covpath::testgen
