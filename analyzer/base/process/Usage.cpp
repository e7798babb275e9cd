// What some running processes take of the machine, as /proc tells it.

#include "process/Usage.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <unistd.h>

using namespace llvm;

namespace covpath::process {
namespace {

/// The number after the first `mark` in a file; 0 if there is none.
uint64_t numberAfter(const Twine &path, StringRef mark) {
  auto file = MemoryBuffer::getFileAsStream(path);
  StringRef rest = file ? (*file)->getBuffer().split(mark).second : "";
  uint64_t number = 0;
  return rest.consumeInteger(10, number) ? 0 : number;
}

} // namespace

Usage usageOf(ArrayRef<pid_t> groups) {
  Usage usage;
  std::error_code error;
  for (sys::fs::directory_iterator entry("/proc", error), end;
       !error && entry != end; entry.increment(error)) {
    pid_t pid = 0;
    if (!to_integer(sys::path::filename(entry->path()), pid, 10) ||
        !is_contained(groups, getpgid(pid)))
      continue;
    usage.memoryBytes +=
        numberAfter(entry->path() + "/statm", " ") * getpagesize();
    usage.writtenBytes += numberAfter(entry->path() + "/io", "wchar: ");
  }
  return usage;
}

void killGroup(pid_t group) { kill(-group, SIGKILL); }

} // namespace covpath::process
