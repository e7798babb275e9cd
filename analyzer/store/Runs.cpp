// Reads and writes run files, and removes the data that a new run replaces.

#include "store/Runs.h"

#include "format/Fields.h"
#include "store/Binaries.h"
#include "store/Events.h"
#include "store/Folders.h"
#include "store/Signature.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace covpath::store {
namespace {

Error publish(StringRef folder, const format::FileKind &kind, uint64_t id,
              StringRef bytes) {
  std::string path = filePath(folder, kind, id);
  std::string partial =
      filePath(folder, kind, format::mix(id, sys::Process::getProcessId())) +
      format::partialSuffix;
  std::error_code error =
      fs::create_directories(sys::path::parent_path(path), true, fs::all_all);
  if (!error) {
    raw_fd_ostream out(partial, error);
    if (!error) {
      (out << bytes).flush();
      error = out.error();
      out.clear_error();
    }
  }
  if (!error)
    error = fs::rename(partial, path);
  if (!error)
    return Error::success();
  std::remove(partial.c_str());
  return failure("cannot write {}: {}", path, error.message());
}

Error removeFile(const std::string &path) {
  if (std::error_code error = fs::remove(path))
    return failure("cannot remove {}: {}", path, error.message());
  return Error::success();
}

} // namespace

Expected<format::Run> readRun(StringRef bytes) {
  auto header = readHeader<format::RunHeader>(bytes, format::runFile);
  if (!header)
    return header.takeError();
  StringRef body = bytes.substr(sizeof(*header));
  if (xxHash64(body) != header->hash)
    return failure("it is cut off or corrupt");
  format::Run run;
  format::FieldReader reader(body);
  reader(run);
  if (!reader.readAll() ||
      (!run.job.name.empty() && run.job.launch.arguments.empty()))
    return failure("it is malformed");
  return run;
}

Error writeRun(StringRef folder, const format::Run &run) {
  std::string body;
  format::FieldWriter{body}(run);
  format::RunHeader header{format::runFile.signature, 0, xxHash64(body)};
  body.insert(0, reinterpret_cast<const char *>(&header), sizeof(header));
  return publish(folder, format::runFile, run.id, body);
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
          build, [&](Map map, StringRef bytes, uint64_t) -> Error {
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
  for (const auto &[id, image] : data->images)
    if (!images.contains(id))
      if (Error error = removeFile(filePath(folder, format::imageFile, id)))
        return error;
  for (const Map &map : data->maps)
    if (!maps.contains(map.id))
      if (Error error = removeFile(filePath(folder, format::mapFile, map.id)))
        return error;
  return Error::success();
}

} // namespace covpath::store
