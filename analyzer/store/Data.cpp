// Loads data folders and binaries.

#include "store/Data.h"

#include "store/Binaries.h"
#include "store/Folders.h"
#include "store/Signature.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::store {
namespace {

/// Calls `read` with the path and the bytes of each file of one kind.
Error readFiles(ArrayRef<std::string> folders, const format::FileKind &kind,
                Notes &damage,
                function_ref<Error(const std::string &, StringRef)> read) {
  StringSet<> done;
  for (const std::string &folder : folders) {
    auto paths = listFiles(folder, kind);
    if (!paths)
      return paths.takeError();
    for (const std::string &path : *paths) {
      StringRef name = sys::path::filename(path);
      if (done.contains(name))
        continue;
      auto file =
          MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
      Error error = file ? read(path, (*file)->getBuffer())
                         : errorCodeToError(file.getError());
      if (error.isA<UnknownVersion>())
        return failure("cannot read {}: {}", path, toString(std::move(error)));
      if (error)
        damage.push_back(fmt::format("{} is left out: {}", path,
                                     toString(std::move(error))));
      else
        done.insert(name);
    }
  }
  return Error::success();
}

void addMap(Data &data, Map map, uint64_t builtAt) {
  auto [found, isNew] = data.mapsByHash.try_emplace(map.id);
  if (isNew) {
    found->second = data.maps.add(std::move(map));
    data.builtAt.add(0);
  }
  data.builtAt[found->second] = std::max(data.builtAt[found->second], builtAt);
}

Error loadMaps(ArrayRef<std::string> folders, ArrayRef<std::string> binaries,
               Data &data) {
  for (const std::string &binary : binaries)
    if (Error error = readEmbeddedMaps(binary, [&](Map map, uint64_t builtAt) {
          addMap(data, std::move(map), builtAt);
        }))
      return error;
  return readFiles(folders, format::mapFile, data.damage,
                   [&](const std::string &, StringRef bytes) -> Error {
                     Expected<Map> map = readMap(bytes);
                     if (!map)
                       return map.takeError();
                     addMap(data, std::move(*map), 0);
                     return Error::success();
                   });
}

Error loadImages(ArrayRef<std::string> folders, Data &data) {
  return readFiles(folders, format::imageFile, data.damage,
                   [&](const std::string &, StringRef bytes) -> Error {
                     Expected<Image> image = readImage(bytes);
                     if (!image)
                       return image.takeError();
                     data.images[image->id] = std::move(*image);
                     return Error::success();
                   });
}

Error loadRecordings(ArrayRef<std::string> folders, Data &data) {
  std::map<uint64_t, Recording> recordings;
  Error error =
      readFiles(folders, format::traceFile, data.damage,
                [&](const std::string &path, StringRef bytes) -> Error {
                  Expected<TraceInfo> info = readTraceInfo(bytes);
                  if (!info)
                    return info.takeError();
                  Recording &recording = recordings[info->header.recording];
                  recording.lostData |=
                      format::unpackState(info->header.state).lost;
                  recording.info = std::move(*info);
                  recording.files.push_back(path);
                  return Error::success();
                });
  for (auto &[id, recording] : recordings)
    data.recordings.push_back(std::move(recording));
  std::ranges::stable_sort(data.recordings, {}, [](const Recording &recording) {
    return recording.info.header.started;
  });
  return error;
}

} // namespace

Expected<Data> loadData(ArrayRef<std::string> folders,
                        ArrayRef<std::string> binaries) {
  // A running program writes these in the opposite order, so whatever a file
  // refers to is there by the time it is listed.
  Data data;
  if (Error error = loadRecordings(folders, data))
    return error;
  if (Error error = loadImages(folders, data))
    return error;
  if (Error error = loadMaps(folders, binaries, data))
    return error;
  return data;
}

} // namespace covpath::store
