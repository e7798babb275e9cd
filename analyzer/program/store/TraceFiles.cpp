// Lists the traces of data folders, by their headers.

#include "store/TraceFiles.h"

#include "store/Archive.h"
#include "store/Folders.h"
#include "support/Paths.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"

#include <unistd.h>
#include <unordered_set>

using namespace llvm;

namespace covpath::store {
namespace {

using Entries = std::vector<TraceEntry>;

uint64_t idOf(StringRef path) {
  uint64_t id = 0;
  sys::path::stem(path).getAsInteger(16, id);
  return id;
}

Expected<Entries> readLoose(const std::string &path) {
  sys::fs::file_t file = COVPATH_TRY(sys::fs::openNativeFileForRead(path));
  auto closer = make_scope_exit([&] { close(file); });
  sys::fs::file_status status;
  if (std::error_code error = sys::fs::status(file, status))
    return errorCodeToError(error);
  std::array<char, 1024> start;
  size_t size = COVPATH_TRY(sys::fs::readNativeFile(file, start));
  Expected<TraceInfo> info = readTraceInfo({start.data(), size});
  // Only a test with a very long name needs more.
  if (!info && size < status.getSize()) {
    consumeError(info.takeError());
    info = readTraceInfo(contentsOf(path));
  }
  if (!info)
    return info.takeError();
  return Entries{{{path, idOf(path)}, status.getSize(), std::move(*info)}};
}

Expected<Entries> readArchived(StringRef folder, const std::string &path) {
  auto archive = std::make_shared<const std::string>(path);
  Entries entries;
  format::Catalogue catalogue = COVPATH_TRY(readCatalogue(path));
  for (auto [position, entry] : enumerate(catalogue.entries))
    entries.push_back({{filePath(folder, format::traceFile, entry.id), entry.id,
                        archive, static_cast<uint32_t>(position)},
                       entry.header.size() + entry.blocksSize,
                       COVPATH_TRY(readTraceInfo(entry.header))});
  return entries;
}

class Lister {
public:
  explicit Lister(Notes &damage) : files(damage) {}

  Error addFolder(const std::string &folder) {
    // A trace may be on its way into an archive, but never out of one.
    auto loose = COVPATH_TRY(listFiles(folder, format::traceFile));
    auto archives = COVPATH_TRY(listFiles(folder, format::archiveFile));
    std::erase_if(archives, [&](StringRef path) { return files.has(path); });
    COVPATH_TRY(addFiles(archives, std::bind_front(readArchived, folder)));
    std::erase_if(loose,
                  [&](StringRef path) { return ids.contains(idOf(path)); });
    return addFiles(loose, readLoose);
  }

  Entries entries;

private:
  Error addFiles(ArrayRef<std::string> paths,
                 function_ref<Expected<Entries>(const std::string &)> read) {
    std::vector<std::optional<Entries>> found(paths.size());
    parallelFor(0, found.size(), [&](size_t index) {
      found[index] = expectedToOptional(read(paths[index]));
    });
    for (auto [path, some] : zip(paths, found)) {
      // A second reading gives the faults in order.
      COVPATH_TRY(
          files.add(path, some ? Error::success() : read(path).moveInto(some)));
      for (TraceEntry &entry : std::move(some).value_or(Entries()))
        if (ids.insert(entry.file.id).second)
          entries.push_back(std::move(entry));
    }
    return Error::success();
  }

  DistinctFiles files;
  std::unordered_set<uint64_t> ids;
};

} // namespace

Expected<std::vector<TraceEntry>> listTraces(ArrayRef<std::string> folders,
                                             Notes &damage) {
  Lister lister(damage);
  for (const std::string &folder : folders)
    COVPATH_TRY(lister.addFolder(folder));
  return std::move(lister.entries);
}

} // namespace covpath::store
