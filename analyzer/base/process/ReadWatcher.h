// Tells which files in some folders are read, by any process.

#pragma once

#include "process/Supervisor.h"

#include <map>

namespace covpath::process {

class ReadWatcher {
public:
  /// Watches the folders and those below them, but not `.git` and those that
  /// `isIgnored`.
  ReadWatcher(const std::set<std::string> &folders,
              function_ref<bool(StringRef)> isIgnored);
  ReadWatcher(const ReadWatcher &) = delete;
  ~ReadWatcher();

  /// The files that may have been read between `start` and now. Ask often,
  /// since a read counts as made when it is first asked about.
  std::set<std::string> readSince(Clock::time_point start);
  bool wasWritten(const std::string &path) const {
    return written.contains(path);
  }
  /// False if there were more folders or events than it can follow.
  bool hasSeenAll() const { return isComplete; }

private:
  void takeEvents();

  int events;
  std::map<int, std::string> folderOfWatch;
  std::vector<std::pair<Clock::time_point, std::string>> reads;
  std::set<std::string> written;
  bool isComplete;
};

} // namespace covpath::process
