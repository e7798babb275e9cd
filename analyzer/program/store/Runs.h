// Reads and writes run files, and removes the data that a new run replaces.

#pragma once

#include "format/Run.h"
#include "store/Data.h"

#include <set>

namespace covpath::store {

llvm::Expected<format::Run> readRun(llvm::StringRef bytes);

/// Until this succeeds, readers ignore the run's traces.
llvm::Error writeRun(llvm::StringRef folder, const format::Run &run);
llvm::Error removeRun(llvm::StringRef folder, uint64_t id);

llvm::Error readRuns(llvm::ArrayRef<std::string> folders, Notes &damage,
                     std::map<uint64_t, format::Run> &runs);

/// Copies the maps of a build's objects into `folder`, and returns their ids.
llvm::Expected<std::vector<uint64_t>> copyMaps(llvm::StringRef build,
                                               llvm::StringRef configuration,
                                               llvm::StringRef folder);

/// Removes the images and maps that nothing needs, so that deleted code stops
/// counting.
llvm::Error removeUnusedMaps(const std::string &folder);

} // namespace covpath::store
