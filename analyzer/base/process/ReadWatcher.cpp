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
    int watch =
        inotify_add_watch(events, folder.c_str(),
                          IN_CLOSE | IN_MODIFY | IN_CREATE | IN_MOVED_TO |
                              IN_ONLYDIR | IN_DONT_FOLLOW);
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
  uses.clear();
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
      bool isFolder = (event.mask & IN_ISDIR) != 0;
      bool isWrite = (event.mask & IN_CLOSE) == 0;
      // A watched folder is also told of itself, without a name.
      if ((event.len == 0 && !isFolder) || (isFolder && isWrite))
        continue;
      std::string path = folderOfWatch[event.wd];
      if (event.len != 0)
        path += std::string("/") + event.name;
      if (isWrite)
        written.insert(path);
      if (uses.empty() || uses.back().time != now || uses.back().path != path ||
          uses.back().isWrite != isWrite)
        uses.push_back({now, std::move(path), isWrite});
    }
  }
}

ArrayRef<ReadWatcher::Use> ReadWatcher::usesSince(Clock::time_point start) {
  takeEvents();
  return ArrayRef(uses).drop_front(
      std::ranges::lower_bound(uses, start, {}, &Use::time) - uses.begin());
}

} // namespace covpath::process
