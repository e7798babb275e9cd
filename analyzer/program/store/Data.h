// Everything that some data folders and binaries hold, but the traces' bodies.

#pragma once

#include "format/Run.h"
#include "store/Ids.h"
#include "store/MapReader.h"
#include "store/TraceFiles.h"

#include <map>
#include <set>

namespace covpath::store {

/// What one process recorded for one test.
struct Recording {
  TraceInfo info;
  std::vector<TraceFile> files;
  bool lostData = false; ///< The runtime could not write all of it.
};

struct Unpacked;
std::shared_ptr<Unpacked> noneUnpacked();

struct Data {
  IdVector<MapId, Map> maps;
  std::map<uint64_t, MapId> mapsByHash;
  /// When a binary that holds the map was written; 0 if none was given.
  IdVector<MapId, uint64_t> builtAt;
  std::map<uint64_t, Image> images;
  std::map<uint64_t, format::Run> runs;
  std::vector<Recording> recordings; ///< Oldest first.
  std::set<uint64_t> incompleteRuns; ///< They have lost a trace.
  /// A trace is too damaged to tell whose it was, or its run is gone.
  bool hasAnonymousLoss = false;
  /// One message for each file that is damaged or missing.
  Notes damage;
  /// What the readers of events have unpacked.
  std::shared_ptr<Unpacked> unpacked = noneUnpacked();
};

/// A file that holds maps.
struct Binary {
  std::string path;
  uint64_t written = 0; ///< In nanoseconds since 1970.
  std::vector<MapId> maps;
};

/// Adds the maps of a file, or of a build folder's files.
Expected<std::vector<Binary>> addBinaries(StringRef path, Data &data);

/// A file in several of the folders counts once.
Expected<Data> loadData(ArrayRef<std::string> folders,
                        ArrayRef<std::string> binaries);

} // namespace covpath::store
