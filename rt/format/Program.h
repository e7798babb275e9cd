// How `covpath generate` asks the harness to run a whole program, and what it
// learns of the run. This is a part of the memory that Harness.h describes.

#pragma once

#include <cstdint>

namespace covpath::format::harness {

/// Two files in memory, which become the standard input and output.
inline constexpr int inputDescriptor = 202, outputDescriptor = 203;
inline constexpr uint32_t argumentBytes = 1 << 12, maxReads = 1 << 14,
                          maxOperandPairs = 1 << 10, maxCompares = 1 << 14;

/// One call that has read standard input.
struct Read {
  uint32_t site;
  uint32_t caller;     ///< Tells apart the calls of the site's function.
  uint32_t begin, end; ///< Where the stream stood before and after.
};

/// What one comparison has compared. They are integers, or else `double`s.
struct OperandPair {
  uint32_t compare;
  uint64_t left, right;
};

struct ProgramRequest {
  uint32_t argumentCount; ///< With the program's name.
  /// Multiplies each floating-point result that may have been rounded.
  double nudge;
};

struct ProgramReply {
  uint32_t readCount, operandPairCount;
};

struct ProgramMemory {
  ProgramRequest request;
  ProgramReply reply;
  char arguments[argumentBytes]; ///< Each ends in a zero.
  /// For each comparison, a bit for each relation that its operands have had:
  /// less, less by 1, equal, greater by 1, and greater.
  uint8_t relations[maxCompares];
  Read reads[maxReads];
  /// Only while tracing, and only the first few of each comparison.
  OperandPair operandPairs[maxOperandPairs];
};

} // namespace covpath::format::harness
