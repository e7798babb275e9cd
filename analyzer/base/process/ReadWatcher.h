// Tells which files in some folders are read or written, by any process.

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

  struct Use {
    Clock::time_point time;
    std::string path; ///< Of a file, or of a folder that was listed.
    bool isWrite;
  };
  /// What may have happened between `start` and now. Ask often, since a use
  /// counts as made when it is first asked about.
  ArrayRef<Use> usesSince(Clock::time_point start);
  void takeEvents();
  bool wasWritten(const std::string &path) const {
    return written.contains(path);
  }
  /// False if there were more folders or events than it can follow.
  bool hasSeenAll() const { return isComplete; }

private:
  int events;
  std::map<int, std::string> folderOfWatch;
  std::vector<Use> uses;
  std::set<std::string> written;
  bool isComplete;
};

} // namespace covpath::process
