// Reads and writes run files, and removes the data that a new run replaces.

#include "store/Runs.h"

#include "store/Binaries.h"
#include "store/Events.h"
#include "store/Sealed.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace covpath::store {
namespace {

Error removeFile(const std::string &path) {
  if (std::error_code error = fs::remove(path))
    return failure("cannot remove {}: {}", path, error.message());
  return Error::success();
}

} // namespace

Expected<format::Run> readRun(StringRef bytes) {
  auto run = readSealed<format::Run>(bytes, format::runFile);
  if (run && !run->job.name.empty() && run->job.launch.arguments.empty())
    return failure("it is malformed");
  return run;
}

Error writeRun(StringRef folder, const format::Run &run) {
  return writeSealed(folder, format::runFile, run.id, run);
}

Error removeRun(StringRef folder, uint64_t id) {
  return removeFile(filePath(folder, format::runFile, id));
}

Error readRuns(ArrayRef<std::string> folders, Notes &damage,
               std::map<uint64_t, format::Run> &runs) {
  return readFiles(folders, format::runFile, damage,
                   [&](const std::string &, StringRef bytes) -> Error {
                     Expected<format::Run> run = readRun(bytes);
                     if (run)
                       runs[run->id] = *run;
                     return run.takeError();
                   });
}

Expected<std::vector<uint64_t>> copyMaps(StringRef build, StringRef folder) {
  std::set<uint64_t> ids;
  if (Error error = readEmbeddedMaps(
          build, [&](const Map &map, StringRef bytes, uint64_t) -> Error {
            if (!ids.insert(map.id).second)
              return Error::success();
            return publish(folder, format::mapFile, map.id, bytes);
          }))
    return error;
  return std::vector(ids.begin(), ids.end());
}

Error removeTraces(const std::string &folder,
                   function_ref<bool(const TraceInfo &)> isObsolete) {
  std::vector<std::string> obsolete;
  Notes damage;
  if (Error error =
          readFiles(folder, format::traceFile, damage,
                    [&](const std::string &path, StringRef bytes) -> Error {
                      Expected<TraceInfo> info = readTraceInfo(bytes);
                      if (info && isObsolete(*info))
                        obsolete.push_back(path);
                      return info.takeError();
                    }))
    return error;
  for (const std::string &path : obsolete)
    if (Error error = removeFile(path))
      return error;
  return Error::success();
}

namespace {

Error removeUnusedBases(const std::string &folder) {
  std::set<std::string> used;
  if (Error error = removeTraces(folder, [&](const TraceInfo &info) {
        if (info.packing)
          used.insert(filePath(folder, format::baseFile, info.packing->base));
        return false;
      }))
    return error;
  auto bases = listFiles(folder, format::baseFile);
  if (!bases)
    return bases.takeError();
  for (const std::string &base : *bases)
    if (!used.contains(base))
      if (Error error = removeFile(base))
        return error;
  return Error::success();
}

} // namespace

/// Damage leaves it unknown what is needed, so then everything stays.
Error removeUnusedMaps(const std::string &folder) {
  Expected<Data> data = loadData(folder, {});
  if (!data)
    return data.takeError();
  std::set<uint64_t> images, maps;
  bool isDamaged = !data->damage.empty();
  for (const Recording &recording : data->recordings) {
    EventSet set = readEventSet(*data, recording);
    isDamaged |= !set.damage.empty();
    images.insert(set.images.begin(), set.images.end());
    for (MapId map : set.loaded)
      maps.insert(data->maps[map].id);
  }
  for (const auto &[id, run] : data->runs)
    maps.insert(run.maps.begin(), run.maps.end());
  if (isDamaged)
    return Error::success();
  if (Error error = removeUnusedBases(folder))
    return error;
  for (const auto &[id, image] : data->images)
    if (!images.contains(id))
      if (Error error = removeFile(filePath(folder, format::imageFile, id)))
        return error;
  for (const Map &map : data->maps)
    if (!maps.contains(map.id))
      for (const format::FileKind &kind : {format::proofsFile, format::mapFile})
        if (Error error = removeFile(filePath(folder, kind, map.id)))
          return error;
  return Error::success();
}

} // namespace covpath::store
