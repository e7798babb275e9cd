// Reads and writes run files, and removes the data that a new run replaces.

#pragma once

#include "format/Run.h"
#include "store/Data.h"

#include <set>

namespace covpath::store {

Expected<format::Run> readRun(StringRef bytes);

/// Until this succeeds, readers ignore the run's traces.
Error writeRun(StringRef folder, const format::Run &run);
Error removeRun(StringRef folder, uint64_t id);

Error readRuns(ArrayRef<std::string> folders, Notes &damage,
               std::map<uint64_t, format::Run> &runs);

/// Copies the maps of a build's objects into `folder`, and returns their ids.
Expected<std::vector<uint64_t>>
copyMaps(StringRef build, StringRef configuration, StringRef folder);

/// Removes the images and maps that nothing needs, so that deleted code stops
/// counting.
Error removeUnusedMaps(const std::string &folder);

} // namespace covpath::store
