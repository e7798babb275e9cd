// What the prover says of a requirement, besides whether it can run.

#pragma once

#include <cstdint>

namespace covpath::format {

/// How far a proof reaches. Each assumes more than the one before.
enum class Scope : uint8_t {
  Function, ///< It holds for any arguments and memory.
  Module,  ///< It rests on all uses of something that nothing outside can name.
  Program, ///< It rests on the user's word that the data holds all callers.
  Last = Program
};

/// What must go wrong for a path to run.
enum class Need : uint8_t {
  Nothing,
  AllocationFailure,
  IoFailure,
  Last = IoFailure
};

} // namespace covpath::format
