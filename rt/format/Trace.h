// The layout and the compression of a trace file. See docs/formats.md.

#pragma once

#include "format/Files.h"

#include <string>

namespace covpath::format {

inline constexpr size_t blockSize = 256;
inline constexpr size_t lineageSize = 5;

/// Whether a test is one of several that its process ran in turn, and who named
/// it: covpath.h, a function's name, or Unity or cmocka.
enum CaseKind : uint8_t {
  NoCase,
  NamedCase,
  FunctionCase,
  FrameworkCase,
  GatedFunctionCase, ///< The function asks whether to skip itself.
  GatedNamedCase     ///< Its runner asks whether to skip it.
};

constexpr bool isNamedForFunction(uint16_t kind) {
  return kind >= FunctionCase && kind <= GatedFunctionCase;
}
/// Whether a skip list can keep such a case from running.
constexpr bool canBeSkipped(uint16_t kind) { return kind >= FrameworkCase; }

enum class CaseEnding : uint8_t {
  Unknown,
  Passed,
  Skipped,
  Failed,
  Abandoned ///< It failed or was skipped.
};

/// The test's name and the program's name follow, padded to whole blocks.
struct TraceHeader {
  Signature signature;
  uint32_t check; ///< `checksum` from `recording` to the first block.
  uint64_t state; ///< The only field that changes; see `packState`.
  /// Random. Shared by the files that one process writes for one test.
  uint64_t recording;
  uint64_t started; ///< Nanoseconds since 1970.
  /// Hashes that identify the process and its nearest ancestors, or 0.
  std::array<uint64_t, lineageSize> lineage;
  uint64_t run; ///< The id that `covpath run` gave the test, or 0.
  uint16_t caseKind;
  uint16_t lastEnding; ///< Of the case that ended as this recording began.
  uint32_t processId;
  uint32_t testSize;
  uint32_t programSize;
};

constexpr uint64_t headerSize(const TraceHeader &header) {
  uint64_t used = sizeof(header) + header.testSize + header.programSize;
  return (used + blockSize - 1) / blockSize * blockSize;
}

/// Only the first release wrote packed traces. One has this signature, and then
/// the rest of the header as it was. A `PackHeader` follows, and then the
/// blocks as one zstd frame.
inline constexpr FileKind packedTraceFile{
    traceFile.folder,
    traceFile.suffix,
    {{'c', 'o', 'v', 'p', '-', 't', 'r', 'z'}, 1}};
inline constexpr uint64_t maxPackedSize = uint64_t{1} << 26; ///< Once unpacked.

struct PackHeader {
  uint64_t base; ///< The id of the frame's dictionary, or 0.
};

/// A base file is sealed. It holds the start of one trace, which others of its
/// program are likely to repeat. Its id is the xxHash64 of that.
struct Base {
  std::string bytes;

  static void fields(auto &self, auto &io) { io(self.bytes); }
};

struct TraceState {
  uint32_t blocks; ///< The size of the file, header included.
  bool lost;       ///< Recording failed before the test ended.
};

/// The high half is the complement of the low half, which reveals damage.
constexpr uint64_t packState(TraceState state) {
  uint32_t low = state.blocks << 1 | static_cast<uint32_t>(state.lost);
  return uint64_t{~low} << 32 | low;
}

constexpr TraceState unpackState(uint64_t word) {
  return {static_cast<uint32_t>(word) >> 1, (word & 1) != 0};
}

/// 32-bit FNV-1a.
inline constexpr uint32_t checksumSeed = 2166136261;
constexpr uint32_t checksum(uint32_t sum, const uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; ++i)
    sum = (sum ^ bytes[i]) * 16777619;
  return sum;
}

/// One store to `commit` publishes an event, so a block is valid whenever the
/// process dies. A block whose `commit` is 0 is unused.
struct Block {
  uint64_t commit;
  std::array<uint8_t, blockSize - sizeof(uint64_t)> bytes;
};

/// `used` counts the block's bytes, and `run` the predicted events after them.
/// `sum` is the checksum of the header and of all used bytes so far.
constexpr uint64_t packCommit(uint32_t used, uint32_t run, uint32_t sum) {
  uint32_t low = 1U << 31 | run << 16 | used;
  return uint64_t{sum ^ (low * 0x9e3779b1)} << 32 | low;
}
constexpr uint32_t commitUsed(uint64_t commit) { return commit & 0xffff; }
constexpr uint32_t commitRun(uint64_t commit) { return commit >> 16 & 0x7fff; }

/// An item starts with a byte: `run << 2 | Op`. That many events were
/// predicted, and then the operation applies. `longRun` means that the run
/// follows as a LEB128 number.
enum class Op : uint8_t {
  SecondGuess,
  ThirdGuess,
  Literal, ///< Then the id and the zigzag-coded frame change.
  /// Then a byte: the event's slot among the recent ones, or `controlSlot`.
  Recent
};
/// A `Control` and its operands follow.
inline constexpr uint8_t controlSlot = 0;
inline constexpr uint32_t longRun = 63;
inline constexpr uint32_t maxRun = 4095;

enum class Control : uint8_t {
  Nothing,
  Frame,  ///< The frame address, where its change does not fit an event.
  Image,  ///< An image's id, and the first event id of its first module.
  Segment ///< Its place in the recording, its thread, and 1 if it is ordered.
};

/// A new predictor guesses 0. So each id that occurs first comes as a literal,
/// and a reader that needs no order needs no predictor.
inline constexpr uint32_t firstEventId = 1;

/// Frame addresses are counted in units of this many bytes.
inline constexpr unsigned frameUnit = 8;

/// An event: an id, and the change of the frame address since the last event.
constexpr uint64_t packEvent(uint32_t id, int32_t frameChange) {
  return uint64_t{static_cast<uint32_t>(frameChange)} << 32 | id;
}
constexpr uint32_t zigzag(int32_t value) {
  return static_cast<uint32_t>(value) << 1 ^ static_cast<uint32_t>(value >> 31);
}
constexpr int32_t unzigzag(uint32_t code) {
  return static_cast<int32_t>(code >> 1 ^ -(code & 1));
}

/// Guesses the next event from the last three. The writer and the reader each
/// run one, starting from all zeros, so only wrong guesses take space.
class Predictor {
public:
  static constexpr unsigned guesses = 3;

  uint64_t guess(unsigned rank) const { return table[context][rank]; }

  /// Learns that `event`, the first guess, came.
  void confirm(uint64_t event) {
    context = (context << bits / 3 ^ event * multiplier >> (64 - bits)) &
              (table.size() - 1);
  }

  /// Learns that `event` came. Returns its rank among the guesses, or
  /// `guesses` if it was none of them.
  unsigned observe(uint64_t event) {
    auto &row = table[context];
    confirm(event);
    if (row[0] == event)
      return 0;
    unsigned rank = 1;
    if (row[1] != event) {
      rank = row[2] == event ? 2 : guesses;
      row[2] = row[1];
    }
    row[1] = row[0];
    row[0] = event;
    return rank;
  }

  /// Each holds the last literal event that has this slot.
  uint64_t &recent(uint8_t slot) { return recents[slot]; }
  static uint8_t slotOf(uint64_t event) {
    auto slot = static_cast<uint8_t>(event * multiplier >> 56);
    return slot == controlSlot ? slot + 1 : slot;
  }

private:
  static constexpr unsigned bits = 12;
  static constexpr uint64_t multiplier = 0x9e3779b97f4a7c15;
  uint64_t context;
  std::array<uint64_t, 256> recents;
  std::array<std::array<uint64_t, guesses>, 1 << bits> table;
};

static_assert(sizeof(TraceHeader) == 104 && sizeof(Block) == blockSize);

} // namespace covpath::format
