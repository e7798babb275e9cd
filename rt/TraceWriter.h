// Writes one trace file through a shared mapping, so that whatever has been
// appended survives any end of the process.

#pragma once

#include "Settings.h"
#include "System.h"
#include "format/Trace.h"

#include <initializer_list>
#include <span>

namespace covpath::rt {

/// All zeros is a closed writer. One thread at a time may use it. After a
/// failure it drops what it is given, and `error` says why.
class TraceWriter {
public:
  void open(const Settings &settings, uint64_t recording, uint64_t started,
            long processId);
  void close();
  int error() const { return failure; }

  /// Notes in the file that its test has lost data. Any thread may call it.
  void markLost();

  void append(uint32_t id, uint64_t frameAddress);

  /// Appends the event if that needs no new item, as holds for most.
  bool tryToExtendRun(uint32_t id, uint64_t frameAddress) {
    uint64_t nextFrame = frameAddress / format::frameUnit;
    auto change = static_cast<int64_t>(nextFrame - frame);
    uint64_t event = format::packEvent(id, static_cast<int32_t>(change));
    if (event != predictor.guess(0) || change != static_cast<int32_t>(change) ||
        run == format::maxRun - 1)
      return false;
    frame = nextFrame;
    predictor.confirm(event);
    ++run;
    commit();
    return true;
  }

  void control(format::Control kind, std::initializer_list<uint64_t> operands);

private:
  void commit() {
    __atomic_store_n(&block->commit, format::packCommit(used, run, sum),
                     __ATOMIC_RELEASE);
  }
  void appendMiss(uint64_t event, unsigned rank);
  uint8_t *beginItem(format::Op op, size_t operandSize);
  void endItem(const uint8_t *end);
  void nextBlock();
  void mapWindow(const File &file, uint64_t size);
  void setState(bool lost);

  format::Block *block, *windowEnd;
  uint32_t used, run, sum;
  int failure;
  uint64_t frame;
  format::TraceHeader *header;
  /// The mapping with the header, and the latest one after that.
  std::span<format::Block> first, window;
  uint64_t fileSize;
  format::Block discard; ///< Takes the writes after a failure.
  format::Predictor predictor;
  Path path;
};

} // namespace covpath::rt
