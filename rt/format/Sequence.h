// How `covpath generate` asks the harness to run a sequence of calls, and what
// it learns of the run. This is a part of the memory that Harness.h describes.

#pragma once

#include <cstdint>

namespace covpath::format::harness {

inline constexpr uint32_t maxCalls = 64, maxOperands = 16, maxNotes = 1024,
                          noteBytes = 1 << 17, literalBytes = 1 << 18,
                          featureCount = 1 << 18, maxMutants = 1 << 20;
/// A call can make a variable with its result, and one with each operand.
inline constexpr uint32_t variablesPerCall = maxOperands + 1,
                          maxVariables = maxCalls * variablesPerCall;
inline constexpr uint32_t none = UINT32_MAX;

/// A thunk takes one of these for each operand, and one for its result. The
/// driver's source declares it too.
struct Cell {
  union {
    uint64_t bits; ///< An integer, or a `double`.
    void *pointer;
  };
  uint64_t size;
  void (*destroy)(void *); ///< Of a result that is an object of C++.
};

/// What a variable holds.
enum class Holding : uint8_t {
  Nothing,
  Number,
  Text,      ///< A pointer, which the test may have to free.
  Pointer,   ///< Likewise.
  Reference, ///< Never the test's to free.
  Object     ///< Itself, which lives until the test ends.
};

struct Operand {
  enum Source : uint8_t {
    Bits,
    Constant, ///< Bytes.
    Writable, ///< Bytes, any change to which is noted.
    Texts,    ///< Bytes, passed as a list of the strings in them.
    Variable,
    Zeros,   ///< A new struct.
    Receiver ///< The address of a new null pointer.
  };
  Source source;
  Holding received;
  uint32_t variable;
  uint32_t cast;         ///< The thunk that converts the variable; or `none`.
  uint32_t offset, size; ///< Within `literals`.
  uint64_t bits;
};

struct Call {
  uint32_t thunk, operandCount;
  uint32_t failingAllocation; ///< It counts from 1; 0 is none.
  Holding result;
  Operand operands[maxOperands];
};

struct Note {
  enum Kind : uint8_t {
    Number,
    Null,
    NotNull,
    Text,
    Changed, ///< The bytes of a writable operand.
    Printed,
    Threw, ///< The text is the mangled type, and after a zero any message.
    Last = Threw
  };
  Kind kind;
  uint32_t call, variable;
  uint32_t offset, size; ///< Within `noted`.
  uint64_t bits;
};

struct SequenceRequest {
  uint32_t callCount;
  /// The test runs as it is written: no call is skipped, and the calls that
  /// free are among the others.
  bool isExact;
  bool keepsGlobals; ///< As the latest run has left them.
  uint32_t mutant;   ///< The one that is on; or `none`.
};

struct SequenceReply {
  uint32_t call; ///< The one that runs. It is `callCount` once all are over.
  uint32_t noteCount, notedSize, freedCount, touchedCount, infectedCount;
  /// From this call on, results may depend on the time or on chance.
  uint32_t firstUnsteady;
  uint64_t skipped;        ///< A bit for each call that lacked an operand.
  uint64_t changedGlobals; ///< A bit for each, modulo 64.
  bool leaks, needsNewWorker;
  uint16_t allocations[maxCalls];
};

struct SequenceMemory {
  SequenceRequest request;
  SequenceReply reply;
  Call calls[maxCalls];
  /// For each variable, the thunk that can free it; or `none`.
  uint32_t destructors[maxVariables];
  char literals[literalBytes];

  Note notes[maxNotes];
  char noted[noteBytes];
  uint32_t freed[maxVariables]; ///< The variables that the harness had to free.
  /// How often each three nodes in a row ran, by a hash; and which are not 0.
  uint8_t counters[featureCount];
  uint32_t touched[featureCount];
  /// The mutants that would have given another value; as flags and as a list.
  bool isInfected[maxMutants];
  uint32_t infected[maxMutants];
};

} // namespace covpath::format::harness
