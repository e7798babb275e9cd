// What the readers of events keep of archives, since the traces in one tend to
// be wanted in a row.

#pragma once

#include "store/Archive.h"
#include "store/EventSets.h"
#include "store/Packing.h"
#include "support/Cache.h"

namespace covpath::store {

struct Unpacked {
  struct Traces {
    std::vector<WholeTrace> all;
    std::string fault;
    size_t bytes = 0;
  };
  struct Index {
    std::vector<std::shared_ptr<const EventTable>> tables; ///< For its lists.
    std::vector<format::EventIndex::Entry> entries;
    std::string fault;
    size_t bytes = 0;
  };

  Cache<Traces> traces{256 << 20};
  Cache<Index> indexes{128 << 20};
  Unpacker packed;
};

} // namespace covpath::store
