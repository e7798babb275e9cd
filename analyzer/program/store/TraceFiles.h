// Lists the traces of data folders, by their headers.

#pragma once

#include "store/TraceReader.h"

namespace covpath::store {

struct TraceEntry {
  std::string path;
  uint64_t size = 0; ///< Of the file.
  TraceInfo info;
};

/// Reads the headers on all cores. A file in several of the folders counts
/// once. One that is of an unknown version is an error, and not damage.
Expected<std::vector<TraceEntry>> listTraces(ArrayRef<std::string> folders,
                                             Notes &damage);

} // namespace covpath::store
