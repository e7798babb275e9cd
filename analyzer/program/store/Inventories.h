// Notices a trace that `covpath run` saw and that is gone or damaged.

#pragma once

#include "store/Data.h"
#include "store/TraceFiles.h"

namespace covpath::store {

Error writeInventory(StringRef folder, ArrayRef<TraceEntry> traces);

Expected<std::vector<format::Inventory>>
readInventories(ArrayRef<std::string> folders, Notes &damage);

/// Adds the runs that lack a trace to `data`. Returns how many of those traces
/// are still there, but unreadable. It also notices a trace whose run is gone.
size_t findLostTraces(ArrayRef<format::Inventory> inventories,
                      ArrayRef<TraceEntry> traces,
                      ArrayRef<std::string> folders, Data &data);

/// Removes those whose runs have all been replaced.
Error removeUnusedInventories(const std::string &folder, const Data &data);

} // namespace covpath::store
