// Moves a folder's finished traces into archives, and removes traces.
//
// A trace's new place is written before its old one goes, and readers count a
// trace once wherever they find it. So this may be stopped at any moment.

#include "store/Archiving.h"

#include "store/Archive.h"
#include "store/Folders.h"
#include "support/Paths.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <unordered_set>

using namespace llvm;
using namespace covpath::format;

namespace covpath::store {
namespace {

using Ids = std::unordered_set<uint64_t>;

constexpr uint64_t leastTotalSize = 16 << 10;
/// To read one trace in order, a reader must unpack its whole archive.
constexpr uint64_t usualArchiveSize = 16 << 20;
constexpr size_t maxTracesInArchive = 1024;

/// A daemon can outlive its test. The process id says nothing across
/// namespaces, and not every file system grants leases, so both are asked.
bool mayBeWritten(const std::string &path, const TraceHeader &header) {
  if (kill(static_cast<pid_t>(header.processId), 0) == 0 || errno != ESRCH)
    return true;
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return true;
  // A broken lease must not raise SIGIO, which is fatal.
  fcntl(file, F_SETSIG, SIGURG);
  bool hasWriter = fcntl(file, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
  close(file);
  return hasWriter;
}

Error archiveGroup(StringRef folder, ArrayRef<const TraceEntry *> group) {
  std::vector<WholeTrace> traces;
  for (const TraceEntry *trace : group)
    if (!mayBeWritten(trace->file.path, trace->info.header))
      if (std::string bytes = contentsOf(trace->file.path);
          bytes.size() == trace->size)
        traces.push_back({trace->file.id, std::move(bytes)});
  for (uint64_t id : COVPATH_TRY(writeArchive(folder, std::move(traces))))
    COVPATH_TRY(removeFile(filePath(folder, traceFile, id)));
  return Error::success();
}

/// If its blocks are damaged, all its traces go, and inventories tell of that.
Error removeFrom(StringRef folder, const std::string &archive, const Ids &ids) {
  Catalogue catalogue =
      expectedToOptional(readCatalogue(archive)).value_or(Catalogue());
  auto isLeaving = [&](const auto &trace) { return ids.contains(trace.id); };
  if (none_of(catalogue.entries, isLeaving))
    return Error::success();
  if (!all_of(catalogue.entries, isLeaving)) {
    if (auto traces = expectedToOptional(readWholeTraces(archive))) {
      std::erase_if(*traces, isLeaving);
      COVPATH_TRY(writeArchive(folder, std::move(*traces)).takeError());
    }
  }
  return removeFile(archive);
}

} // namespace

Error archiveTraces(const std::string &folder, ArrayRef<TraceEntry> traces) {
  std::vector<const TraceEntry *> loose;
  uint64_t total = 0;
  for (const TraceEntry &trace : traces)
    if (!trace.file.archive && trace.size <= maxArchivePartSize)
      total += loose.emplace_back(&trace)->size;
  if (total < leastTotalSize)
    return Error::success();
  // Readers go by the tests' names, and neighbours have most in common.
  std::ranges::sort(loose, {}, [](const TraceEntry *trace) {
    return std::tie(trace->info.program, trace->info.test,
                    trace->info.header.started);
  });
  std::vector<std::vector<const TraceEntry *>> groups;
  for (const TraceEntry *trace : loose) {
    total += trace->size;
    if (groups.empty() || total > usualArchiveSize ||
        groups.back().size() == maxTracesInArchive) {
      groups.emplace_back();
      total = trace->size;
    }
    groups.back().push_back(trace);
  }
  return parallelForEachError(
      groups, [&](const auto &group) { return archiveGroup(folder, group); });
}

Error removeTraces(const std::string &folder, ArrayRef<TraceEntry> traces) {
  Ids archived;
  std::string archives;
  for (const TraceEntry &trace : traces) {
    COVPATH_TRY(removeFile(trace.file.path));
    if (trace.file.archive) {
      archived.insert(trace.file.id);
      archives = sys::path::parent_path(*trace.file.archive);
    }
  }
  if (archived.empty())
    return Error::success();
  // Another `covpath run` may be taking other traces out of the same archives.
  int lock = open(archives.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  auto release = make_scope_exit([&] { close(lock); });
  flock(lock, LOCK_EX);
  return parallelForEachError(COVPATH_TRY(listFiles(folder, archiveFile)),
                              [&](const std::string &archive) {
                                return removeFrom(folder, archive, archived);
                              });
}

} // namespace covpath::store
