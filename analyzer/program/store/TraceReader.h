// Reads one trace file. Only what a checksum vouches for is decoded.

#pragma once

#include "format/Archive.h"
#include "format/Trace.h"
#include "support/Support.h"

#include <memory>

namespace covpath::store {

struct TraceInfo {
  format::TraceHeader header;
  std::string test, program;
  std::optional<format::PackHeader> packing;
};

Expected<TraceInfo> readTraceInfo(StringRef bytes);

struct TraceItem {
  enum Kind : uint8_t { Event, Image, Segment };
  Kind kind = Event;
  /// An event's id and frame address, or the operands of a `format::Control`.
  std::array<uint64_t, 3> values{};
};

class TraceDecoder {
public:
  enum Mode : uint8_t {
    InOrder,
    /// Each id comes at least once, with no frame. The time that this takes
    /// depends on the bytes, however many events they stand for.
    IdsOnly
  };

  /// `blocks` is what follows `header`, unpacked.
  TraceDecoder(StringRef blocks, const format::TraceHeader &header,
               Mode mode = InOrder);

  /// Returns false at the end of what can be read.
  bool next(TraceItem &item) {
    if (run == 0)
      return predictor ? decode(item) : scan(item);
    --run;
    emit(predictor->guess(0), item);
    return true;
  }

  /// What is wrong with the file; null if nothing is. Final once `next` fails.
  const char *damage() const { return fault; }

private:
  void emit(uint64_t event, TraceItem &item) {
    predictor->observe(event);
    frame += static_cast<int32_t>(event >> 32);
    item = {TraceItem::Event, {event & UINT32_MAX, frame * format::frameUnit}};
  }
  bool decode(TraceItem &item);
  bool scan(TraceItem &item);
  format::Op readHead();
  bool apply(format::Op op, TraceItem &item);
  bool applyControl(TraceItem &item);
  bool nextBlock();
  uint64_t number() {
    if (payload.empty() || payload.bytes_begin()[0] >= 0x80)
      return longNumber();
    return byte();
  }
  uint64_t longNumber();
  uint8_t byte() {
    uint8_t value = payload.front();
    payload = payload.drop_front();
    return value;
  }
  void fail();

  StringRef blocks, payload;
  std::unique_ptr<format::Predictor> predictor;
  uint32_t sum;
  uint64_t run = 0, runAfterPayload = 0, frame = 0;
  std::optional<format::Op> pending;
  const char *fault = nullptr;
};

/// Reads all that is left. Each id comes once, in the order of first use.
format::EventList listEvents(TraceDecoder &decoder);

} // namespace covpath::store
