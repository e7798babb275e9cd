// Reads which events some recordings hold, regardless of order.

#pragma once

#include "store/Events.h"

#include "llvm/ADT/DenseMap.h"

namespace covpath::store {

/// A `format::EventList`, with what its ids mean in the data.
struct EventTable {
  size_t size = 0; ///< Of the list.
  /// By position in the list. A bundle has several, and an unknown id none.
  std::vector<std::pair<uint32_t, EventId>> events;
  std::vector<uint64_t> images;
  std::vector<MapId> loaded;
  Notes damage;
};

struct EventSet {
  /// The traces of one archive share their tables.
  struct Part {
    std::shared_ptr<const EventTable> table;
    std::vector<uint64_t> bits; ///< One for each position.
  };
  std::vector<Part> parts;
  std::vector<uint64_t> images; ///< Sorted.
  std::vector<MapId> loaded;    ///< Sorted.
  Notes damage;

  /// Some may repeat.
  std::vector<EventId> events() const;
};

EventSet readEventSet(const Data &data, ArrayRef<const Recording *> recordings);

/// For the key of each event, a bit for each of at most 64 sets that holds it.
llvm::DenseMap<uint64_t, uint64_t> setsByEvent(ArrayRef<EventSet> sets);

} // namespace covpath::store
