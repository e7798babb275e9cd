// Reads the events of a recording in order, from all of its files.

#pragma once

#include "store/Data.h"

namespace covpath::store {

/// An event's id within its module.
struct EventId {
  MapId map;
  uint32_t id;

  uint64_t key() const { return static_cast<uint64_t>(map) << 32 | id; }
  auto operator<=>(const EventId &) const = default;
};

/// Gives the items of one trace file, in order, and fails if it is damaged.
Error readItems(const Data &data, const TraceFile &trace,
                function_ref<void(const TraceItem &)> take);

/// Passes on the events that an id of a map stands for, which may be a bundle.
void forEachMember(const Data &data, EventId event, const auto &take) {
  if (const format::Bundle *bundle =
          format::findBundle(data.maps[event.map].bundles, event.id))
    for (unsigned index = 0; index < bundle->size; ++index)
      take({event.map, bundle->member(index, event.id)});
  else
    take(event);
}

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
