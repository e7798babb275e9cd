// How `covpath generate` talks to the program in which it runs a user's
// functions. The two ship together, and nothing of this is stored.
//
// The program's first process forks a worker, and another whenever that ends.
// They get one-byte commands over a socket. All else lies in shared memory.

#pragma once

#include "format/Program.h"
#include "format/Sequence.h"

namespace covpath::format::harness {

inline constexpr int socketDescriptor = 200, memoryDescriptor = 201;

/// The worker answers a request with `Done`. Its parent says `Ended`.
enum class Message : char {
  Ready,
  Call,
  Peek,
  Sequence,
  Program,
  Quit,
  Done,
  Ended
};

inline constexpr uint32_t maxBlocks = 4096, maxVisits = 1 << 20,
                          maxEvents = 1 << 16, maxComparisons = 1 << 14,
                          maxGlobals = 1 << 14, counterCount = 1 << 12;
inline constexpr uint64_t pageSize = 4096, arenaSize = 8 << 20,
                          peekSize = 1 << 16;
inline constexpr uint64_t maxHeapBytes = uint64_t{256} << 20;

/// Memory that the arguments lie in.
struct Block {
  uint64_t offset, size; ///< Within the arena.
  bool isOwned;     ///< The function may free it, so it is moved to the heap.
  bool isProtected; ///< It has pages of its own, which cannot be written.
  uint64_t address; ///< Set by the worker.
};

/// Adds the address of one block to a word of another.
struct Link {
  uint32_t block, target;
  uint64_t offset;
};

/// The first two blocks.
inline constexpr uint32_t argumentBlock = 0, resultBlock = 1;

enum class Phase : uint8_t { Predicate, Function, Over };

enum class Stop : uint8_t {
  None,
  Illegal, ///< The predicate says so.
  Assertion,
  Fault, ///< `Shared::detail` says which.
  TooLong,
  Blocked, ///< It has tried what confinement forbids.
  Threw    ///< `Shared::detail` is the type, mangled.
};

/// One call of a named function reaches a node.
struct Visit {
  /// Stands for a node where the call returns.
  static constexpr uint32_t returns = UINT32_MAX;
  /// Is added to a node within which `setjmp` has returned.
  static constexpr uint32_t afterSetjmp = 1U << 31;
  /// Stands for a function where a query's probe fires. The node is then its
  /// number.
  static constexpr uint32_t probe = UINT32_MAX;
  uint32_t call, function, node;
};

/// An instruction runs.
struct Event {
  uint32_t site, visits; ///< The second is the number of visits before it.
  uint64_t value;
};

enum class Operands : uint8_t { Signed, Unsigned, Floating };
enum class Relation : uint8_t { Less, Equal, Greater };

/// What the operands of one comparison were during a call.
struct Comparison {
  uint8_t relations; ///< A bit for each `Relation`.
  /// By `Relation`, the least difference. For floating point, that of the bits.
  uint64_t gaps[3];
  uint64_t left, right; ///< When they were first unequal.
};

struct Request {
  uint32_t function;
  bool isTracing;
  uint64_t maxSteps;
  /// This comparison gives the opposite result, whenever the relation holds.
  uint32_t flipped;
  Relation flippedAt;
  uint32_t blockCount, linkCount;
  /// Cuts the hashes of features short, so that a run touches fewer pages.
  uint32_t featureMask;
};

struct Reply {
  Phase phase;
  Stop stop;
  uint64_t steps;
  uint32_t visitCount, eventCount, comparedCount;
  uint64_t faultAddress;
  char detail[256], file[256];
  uint32_t line;                  ///< With `file`, where UBSan saw the fault.
  uint8_t counters[counterCount]; ///< How often blocks ran, by a hash.
};

/// It is mapped in place, so it is aligned for the largest page of any kernel.
struct alignas(1 << 16) Shared {
  /// The code writes the first before each step that can fault, and fills what
  /// it has not yet set with the second.
  uint32_t place, fill;
  int32_t worker, status;
  Request request;
  Reply reply;
  uint64_t peekAddress, peekLength; ///< The length is cut to what is readable.
  bool peeksText;                   ///< It stops after a zero.
  uint64_t globals[maxGlobals];     ///< Their addresses.
  Block blocks[maxBlocks];
  Link links[3 * maxBlocks];
  uint32_t compared[maxComparisons];
  Comparison comparisons[maxComparisons];
  Visit visits[maxVisits];
  Event events[maxEvents];
  char peeked[peekSize];
  SequenceMemory sequence; ///< A whole program uses its features and mutants.
  ProgramMemory program;
  alignas(pageSize) char arena[arenaSize];
};

/// When a call of the C library counts as blocked.
enum class Reach : uint8_t {
  IfDenied,
  /// Also if it finds no file, since it would delete one that the user has.
  IfDeniedOrMissing,
  Always
};

/// Two programs differ in whatever no answer should depend on.
inline constexpr uint32_t firstFill = 0xaa, secondFill = 0x01;

} // namespace covpath::format::harness
