// Reads and writes the lists of the files that tests have used.

#include "store/Dependencies.h"

#include "store/Binaries.h"
#include "store/Sealed.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using covpath::format::Dependencies;

namespace covpath::store {
namespace {

uint64_t hashOfNames(const std::string &folder) {
  uint64_t sum = 1;
  std::error_code problem;
  for (sys::fs::directory_iterator entry(folder, problem), end;
       !problem && entry != end; entry.increment(problem))
    sum += xxHash64(entry->path());
  return sum;
}

bool isWellFormed(const Dependencies &list) {
  return all_of(list.entries, [&](const Dependencies::Entry &entry) {
    return all_of(concat<const uint32_t>(entry.reads, entry.writes),
                  [&](uint32_t index) { return index < list.files.size(); });
  });
}

} // namespace

Dependencies::File describeFile(const std::string &path) {
  Dependencies::File file{path};
  if (sys::fs::is_directory(path))
    file.hash = hashOfNames(path);
  if (!sys::fs::is_regular_file(path))
    return file;
  if (auto bytes = MemoryBuffer::getFile(path, /*IsText=*/false,
                                         /*RequiresNullTerminator=*/false))
    file.hash =
        xxHash64((*bytes)->getBuffer()) + (sys::fs::can_execute(path) ? 1 : 0);
  // Most have no maps, which is no fault here.
  if (isLinked(path))
    consumeError(readEmbeddedMaps(path, [&](const EmbeddedMap &map) {
      file.code += map.id;
      return Error::success();
    }));
  if (file.code != 0)
    file.libraries = partsOf(path).libraries;
  return file;
}

Error writeDependencies(StringRef folder, Dependencies list) {
  list.id = 0;
  for (const Dependencies::Entry &entry : list.entries)
    list.id = format::mix(list.id, entry.run);
  for (uint64_t run : list.due)
    list.id = format::mix(list.id + 1, run);
  if (list.id == 0)
    return Error::success();
  return writeSealed(folder, format::dependenciesFile, list.id, list);
}

Expected<std::vector<Dependencies>>
readDependencies(ArrayRef<std::string> folders, Notes &damage) {
  std::vector<Dependencies> all;
  COVPATH_TRY(readFiles(
      folders, format::dependenciesFile, damage, [&](StringRef bytes) -> Error {
        auto list = COVPATH_TRY(
            readSealed<Dependencies>(bytes, format::dependenciesFile));
        if (!isWellFormed(list))
          return failure("it is malformed");
        all.push_back(std::move(list));
        return Error::success();
      }));
  return all;
}

bool isInUse(const Dependencies &list, const Data &data) {
  auto isThere = [&](uint64_t run) { return data.runs.contains(run); };
  return any_of(list.due, isThere) ||
         any_of(map_range(list.entries, std::mem_fn(&Dependencies::Entry::run)),
                isThere);
}

Error removeUnusedDependencies(const std::string &folder, const Data &data) {
  Notes damage;
  for (const Dependencies &list : COVPATH_TRY(readDependencies(folder, damage)))
    if (!isInUse(list, data))
      COVPATH_TRY(
          removeFile(filePath(folder, format::dependenciesFile, list.id)));
  return Error::success();
}

} // namespace covpath::store
