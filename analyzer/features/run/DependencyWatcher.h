// Notes which files each test uses, so that a change to one of them is noticed.
//
// The system does not say which process has read a file. So a file counts for
// every test that was running at the time, which errs on the safe side.

#pragma once

#include "format/Run.h"
#include "process/ReadWatcher.h"

#include "llvm/ADT/StringMap.h"

namespace covpath::run {

/// What the launch's arguments, or the words of its shell command, would name
/// if they were files; and its standard input.
std::vector<std::string> pathsNamedBy(const format::Launch &launch);

/// Those that the loader finds for a program, in the launch's environment.
std::vector<std::string> sharedLibrariesOf(const std::string &program,
                                           format::Launch launch = {});

class DependencyWatcher {
public:
  /// It watches `folders`, and those of the jobs, their programs and the
  /// programs' sources; but not `dataFolder`.
  DependencyWatcher(ArrayRef<format::Job> jobs, std::set<std::string> folders,
                    const std::string &dataFolder);

  void start(uint64_t run);
  void finish(const format::Run &run);
  /// Call it now and then, since the system keeps only so many events.
  void poll() { watcher->takeEvents(); }

  format::Dependencies result() &&;

private:
  std::vector<std::string> filesOf(const format::Job &job);
  void addSourceFolders(const std::string &program,
                        std::set<std::string> &folders);
  uint32_t indexOf(const std::string &path);

  std::optional<process::ReadWatcher> watcher;
  std::map<uint64_t, Clock::time_point> starts;
  std::map<format::Texts, format::Texts> libraries;
  std::set<uint64_t> seenMaps;
  llvm::StringMap<uint32_t> indexes;
  format::Dependencies list;
};

} // namespace covpath::run
