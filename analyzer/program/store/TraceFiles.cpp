// Lists the traces of data folders, by their headers.

#include "store/TraceFiles.h"

#include "store/Folders.h"
#include "support/Paths.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"

#include <unistd.h>

using namespace llvm;

namespace covpath::store {
namespace {

Expected<TraceEntry> readEntry(const std::string &path) {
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
  return TraceEntry{path, status.getSize(), std::move(*info)};
}

} // namespace

Expected<std::vector<TraceEntry>> listTraces(ArrayRef<std::string> folders,
                                             Notes &damage) {
  std::vector<TraceEntry> entries;
  DistinctFiles files(damage);
  for (const std::string &folder : folders) {
    auto paths = COVPATH_TRY(listFiles(folder, format::traceFile));
    std::erase_if(paths,
                  [&](const std::string &path) { return files.has(path); });
    std::vector<std::optional<TraceEntry>> read(paths.size());
    parallelFor(0, read.size(), [&](size_t index) {
      read[index] = expectedToOptional(readEntry(paths[index]));
    });
    for (auto [path, entry] : zip(paths, read)) {
      // A second reading gives the faults in order.
      COVPATH_TRY(files.add(path, entry ? Error::success()
                                        : readEntry(path).moveInto(entry)));
      if (entry)
        entries.push_back(std::move(*entry));
    }
  }
  return entries;
}

} // namespace covpath::store
