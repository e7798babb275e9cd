// Notices a trace that `covpath run` saw and that is gone or damaged.

#pragma once

#include "store/Data.h"
#include "store/TraceFiles.h"

namespace covpath::store {

llvm::Error writeInventory(llvm::StringRef folder,
                           llvm::ArrayRef<TraceEntry> traces);

llvm::Expected<std::vector<format::Inventory>>
readInventories(llvm::ArrayRef<std::string> folders, Notes &damage);

/// Adds the runs that lack a trace to `data`. Returns how many of those traces
/// are still there, but unreadable. It also notices a trace whose run is gone.
size_t findLostTraces(llvm::ArrayRef<format::Inventory> inventories,
                      llvm::ArrayRef<TraceEntry> traces,
                      llvm::ArrayRef<std::string> folders, Data &data);

/// Removes those whose runs have all been replaced.
llvm::Error removeUnusedInventories(const std::string &folder,
                                    const Data &data);

} // namespace covpath::store
