// Lists the traces of data folders, by their headers.

#pragma once

#include "store/TraceReader.h"

namespace covpath::store {

/// Where a trace lies.
struct TraceFile {
  std::string path; ///< In an archive, the one that it had before.
  uint64_t id = 0;  ///< The number in that name.
  std::shared_ptr<const std::string> archive; ///< Its path; or null.
  uint32_t position = 0;                      ///< In that.
};

struct TraceEntry {
  TraceFile file;
  uint64_t size = 0;
  TraceInfo info;
};

/// Reads the headers on all cores. A trace that lies in several places counts
/// once. A file that is of an unknown version is an error, and not damage.
Expected<std::vector<TraceEntry>> listTraces(ArrayRef<std::string> folders,
                                             Notes &damage);

} // namespace covpath::store
