// Reads and writes run files, and removes the data that a new run replaces.

#include "store/Runs.h"
#include "format/Proofs.h"

#include "store/Binaries.h"
#include "store/Dependencies.h"
#include "store/EventSets.h"
#include "store/Inventories.h"
#include "store/Sealed.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace covpath::store {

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
                   [&](StringRef bytes) -> Error {
                     Expected<format::Run> run = readRun(bytes);
                     if (run)
                       runs[run->id] = *run;
                     return run.takeError();
                   });
}

Expected<std::vector<uint64_t>>
copyMaps(StringRef build, StringRef configuration, StringRef folder) {
  std::set<uint64_t> ids;
  COVPATH_TRY(readEmbeddedMaps(
      build,
      [&](const EmbeddedMap &map) -> Error {
        uint64_t size = 0;
        bool isThere = !sys::fs::file_size(
                           filePath(folder, format::mapFile, map.id), size) &&
                       size == map.bytes.size();
        if (!isThere && !COVPATH_TRY(map.read()))
          return Error::success();
        ids.insert(map.id);
        return isThere ? Error::success()
                       : publish(folder, format::mapFile, map.id, map.bytes);
      },
      configuration));
  return std::vector(ids.begin(), ids.end());
}

namespace {

Error removeUnusedBases(const std::string &folder) {
  Notes damage;
  std::vector<TraceEntry> traces = COVPATH_TRY(listTraces(folder, damage));
  std::set<std::string> used;
  for (const TraceEntry &trace : traces)
    if (trace.info.packing)
      used.insert(filePath(folder, format::baseFile, trace.info.packing->base));
  auto bases = COVPATH_TRY(listFiles(folder, format::baseFile));
  for (const std::string &base : bases)
    if (!used.contains(base))
      COVPATH_TRY(removeFile(base));
  return Error::success();
}

} // namespace

/// Damage leaves it unknown what is needed, so then everything stays.
Error removeUnusedMaps(const std::string &folder) {
  Data data = COVPATH_TRY(loadData(folder, {}));
  std::set<uint64_t> images, maps;
  EventSet set =
      readEventSet(data, to_vector(make_pointer_range(data.recordings)));
  images.insert(set.images.begin(), set.images.end());
  for (MapId map : set.loaded)
    maps.insert(data.maps[map].id);
  for (const auto &[id, run] : data.runs)
    maps.insert(run.maps.begin(), run.maps.end());
  if (!data.damage.empty() || !set.damage.empty())
    return Error::success();
  COVPATH_TRY(joinErrors(removeUnusedBases(folder),
                         removeUnusedInventories(folder, data)));
  COVPATH_TRY(removeUnusedDependencies(folder, data));
  for (const auto &[id, image] : data.images)
    if (!images.contains(id))
      COVPATH_TRY(removeFile(filePath(folder, format::imageFile, id)));
  std::set<std::string> proofs;
  for (const Map &map : data.maps)
    if (maps.contains(map.id))
      proofs.insert(filePath(folder, format::proofsFile,
                             format::proofsId(map.module.files.front().path)));
    else
      for (const format::FileKind &kind :
           {format::outlineFile, format::mapFile})
        COVPATH_TRY(removeFile(filePath(folder, kind, map.id)));
  // The cache need not be a folder that can be read.
  for (const std::string &file :
       expectedToOptional(listFiles(folder, format::proofsFile))
           .value_or(std::vector<std::string>()))
    if (!proofs.contains(file))
      COVPATH_TRY(removeFile(file));
  return Error::success();
}

} // namespace covpath::store
