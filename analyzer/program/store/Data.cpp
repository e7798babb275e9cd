// Loads data folders and binaries.

#include "store/Data.h"

#include "store/Binaries.h"
#include "store/Folders.h"
#include "store/Inventories.h"
#include "store/Runs.h"

using namespace llvm;

namespace covpath::store {
namespace {

void addMap(Data &data, Map map, uint64_t builtAt) {
  auto [found, isNew] = data.mapsByHash.try_emplace(map.id);
  if (isNew) {
    found->second = data.maps.add(std::move(map));
    data.builtAt.add(0);
  } else if (data.maps[found->second].linkable.empty()) {
    data.maps[found->second].linkable = map.linkable;
  }
  data.builtAt[found->second] = std::max(data.builtAt[found->second], builtAt);
}

Error loadMaps(ArrayRef<std::string> folders, ArrayRef<std::string> binaries,
               Data &data) {
  for (const std::string &binary : binaries)
    COVPATH_TRY(
        readEmbeddedMaps(binary, [&](Map map, StringRef, uint64_t builtAt) {
          addMap(data, std::move(map), builtAt);
          return Error::success();
        }));
  return readFiles(folders, format::mapFile, data.damage,
                   [&](StringRef bytes) -> Error {
                     Map map = COVPATH_TRY(readMap(bytes));
                     addMap(data, std::move(map), 0);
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
  std::map<uint64_t, Recording> recordings;
  for (auto &[path, size, info] : traces) {
    // A test that was replaced, or that has not finished, does not count.
    if (info.header.run != 0 && !data.runs.contains(info.header.run))
      continue;
    Recording &recording = recordings[info.header.recording];
    recording.lostData |= format::unpackState(info.header.state).lost;
    recording.info = std::move(info);
    recording.files.push_back(std::move(path));
  }
  for (auto &[id, recording] : recordings)
    data.recordings.push_back(std::move(recording));
  std::ranges::stable_sort(data.recordings, {}, [](const Recording &recording) {
    return recording.info.header.started;
  });
  return Error::success();
}

} // namespace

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
