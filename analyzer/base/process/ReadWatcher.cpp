// Tells which files in some folders are read, through inotify.

#include "process/ReadWatcher.h"

#include <deque>
#include <filesystem>
#include <sys/inotify.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace covpath::process {

/// Many systems allow each user 8,192 watches.
constexpr size_t maxWatches = 6000;

ReadWatcher::ReadWatcher(const std::set<std::string> &folders,
                         function_ref<bool(StringRef)> isIgnored)
    : events(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)), isComplete(events >= 0) {
  // The nearest folders come first.
  std::deque<std::string> waiting(folders.begin(), folders.end());
  for (; isComplete && !waiting.empty(); waiting.pop_front()) {
    const std::string &folder = waiting.front();
    int watch = inotify_add_watch(events, folder.c_str(),
                                  IN_CLOSE | IN_ONLYDIR | IN_DONT_FOLLOW);
    isComplete =
        (watch >= 0 || errno != ENOSPC) && folderOfWatch.size() < maxWatches;
    if (watch < 0 || !folderOfWatch.emplace(watch, folder).second)
      continue;
    std::error_code error, ignored;
    for (fs::directory_iterator entry(folder, error), end;
         !error && entry != end; entry.increment(error))
      if (entry->is_directory(ignored) && entry->path().filename() != ".git" &&
          !isIgnored(entry->path().native()))
        waiting.push_back(entry->path());
    takeEvents();
  }
}

ReadWatcher::~ReadWatcher() { close(events); }

void ReadWatcher::takeEvents() {
  alignas(inotify_event) std::array<char, 1 << 16> buffer;
  Clock::time_point now = Clock::now();
  for (ssize_t size = 0;
       (size = read(events, buffer.data(), buffer.size())) > 0;) {
    for (const char *next = buffer.data(); next < buffer.data() + size;) {
      const auto &event = *reinterpret_cast<const inotify_event *>(next);
      next += sizeof(event) + event.len;
      isComplete &= (event.mask & IN_Q_OVERFLOW) == 0;
      if (event.len == 0 || (event.mask & IN_ISDIR) != 0)
        continue;
      std::string path = folderOfWatch[event.wd] + "/" + event.name;
      if ((event.mask & IN_CLOSE_WRITE) != 0)
        written.insert(std::move(path));
      else
        reads.emplace_back(now, std::move(path));
    }
  }
}

std::set<std::string> ReadWatcher::readSince(Clock::time_point start) {
  takeEvents();
  std::set<std::string> paths;
  for (auto read = reads.rbegin(); read != reads.rend() && read->first >= start;
       ++read)
    paths.insert(read->second);
  return paths;
}

} // namespace covpath::process
