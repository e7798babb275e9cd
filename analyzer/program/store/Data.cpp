// Loads data folders and binaries.

#include "store/Data.h"

#include "store/Binaries.h"
#include "store/Folders.h"
#include "store/Inventories.h"
#include "store/Runs.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::store {
namespace {

MapId addMap(Data &data, Map map) {
  auto [found, isNew] = data.mapsByHash.try_emplace(map.id);
  if (isNew) {
    found->second = data.maps.add(std::move(map));
    data.builtAt.add(0);
  }
  return found->second;
}

Error loadMaps(ArrayRef<std::string> folders, ArrayRef<std::string> binaries,
               Data &data) {
  for (const std::string &binary : binaries)
    COVPATH_TRY(addBinaries(binary, data));
  return readFiles(folders, format::mapFile, data.damage,
                   [&](StringRef bytes) -> Error {
                     addMap(data, COVPATH_TRY(readMap(bytes)));
                     return Error::success();
                   });
}

Error loadImages(ArrayRef<std::string> folders, Data &data) {
  return readFiles(folders, format::imageFile, data.damage,
                   [&](StringRef bytes) -> Error {
                     Image image = COVPATH_TRY(readImage(bytes));
                     data.images[image.id] = std::move(image);
                     return Error::success();
                   });
}

Error loadRecordings(ArrayRef<std::string> folders, Data &data) {
  auto inventories = COVPATH_TRY(readInventories(folders, data.damage));
  Notes unreadable;
  std::vector<TraceEntry> traces = COVPATH_TRY(listTraces(folders, unreadable));
  append_range(data.damage, unreadable);
  if (findLostTraces(inventories, traces, folders, data) < unreadable.size())
    data.hasAnonymousLoss = true;
  // The files of one recording have the same start.
  std::vector<std::tuple<uint64_t, uint64_t, TraceEntry *>> order;
  for (TraceEntry &trace : traces) {
    const format::TraceHeader &header = trace.info.header;
    // A test that was replaced, or that has not finished, does not count.
    if (header.run == 0 || data.runs.contains(header.run))
      order.emplace_back(header.started, header.recording, &trace);
  }
  llvm::sort(order);
  data.recordings.reserve(order.size());
  for (auto [started, id, trace] : order) {
    if (data.recordings.empty() ||
        data.recordings.back().info.header.recording != id)
      data.recordings.emplace_back();
    Recording &recording = data.recordings.back();
    recording.lostData |= format::unpackState(trace->info.header.state).lost;
    recording.info = std::move(trace->info);
    recording.files.push_back(std::move(trace->file));
  }
  return Error::success();
}

} // namespace

Expected<std::vector<Binary>> addBinaries(StringRef path, Data &data) {
  std::vector<Binary> binaries;
  COVPATH_TRY(readEmbeddedMaps(path, [&](const EmbeddedMap &found) -> Error {
    if (!data.mapsByHash.contains(found.id)) {
      std::optional<Map> map = COVPATH_TRY(found.read());
      if (!map)
        return Error::success();
      addMap(data, std::move(*map));
    }
    MapId id = data.mapsByHash.at(found.id);
    if (data.maps[id].linkable.empty() &&
        is_contained({".o", ".a", ".so"}, sys::path::extension(found.file)))
      data.maps[id].linkable = found.file;
    data.builtAt[id] = std::max(data.builtAt[id], found.written);
    if (binaries.empty() || binaries.back().path != found.file)
      binaries.push_back({found.file, found.written});
    binaries.back().maps.push_back(id);
    return Error::success();
  }));
  return binaries;
}

Expected<Data> loadData(ArrayRef<std::string> folders,
                        ArrayRef<std::string> binaries) {
  // A running program writes these in the opposite order, so whatever a file
  // refers to is there by the time it is listed.
  Data data;
  COVPATH_TRY(readRuns(folders, data.damage, data.runs));
  COVPATH_TRY(loadRecordings(folders, data));
  COVPATH_TRY(loadImages(folders, data));
  COVPATH_TRY(loadMaps(folders, binaries, data));
  return data;
}

} // namespace covpath::store
