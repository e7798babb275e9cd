// Reads the events of a recording, from all of its files.

#pragma once

#include "store/Data.h"

namespace covpath::store {

/// An event's id within its module.
struct EventId {
  MapId map;
  uint32_t id;

  auto operator<=>(const EventId &) const = default;
};

/// What a recording holds, regardless of order.
struct EventSet {
  std::vector<uint64_t> images;
  std::vector<MapId> loaded;
  std::vector<EventId> events; ///< Some repeat.
  Notes damage;
};

EventSet readEventSet(const Data &data, const Recording &recording);

class EventVisitor {
public:
  virtual ~EventVisitor() = default;
  virtual void onEvent(uint32_t thread, EventId event, uint64_t frame) = 0;
  /// Events of any thread may be missing here.
  virtual void onGap() = 0;
};

struct OrderedRead {
  bool droppedRepeats = false; ///< The budget for exact order ran out.
  Notes damage;
};

/// Visits each thread's events in order, as far as their order was kept.
OrderedRead readEventsInOrder(const Data &data, const Recording &recording,
                              EventVisitor &visitor);

} // namespace covpath::store
