// System calls and small helpers that stay out of libc.

#include "System.h"

#include "format/Files.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <sys/random.h>
#include <sys/resource.h>

namespace covpath::rt {

int File::write(const void *bytes, uint64_t size, uint64_t offset) const {
  if (error())
    return error();
  // Writing past the limit would kill the host with SIGXFSZ.
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  systemCall(SYS_getrlimit, RLIMIT_FSIZE, &limit);
  if (offset + size > limit.rlim_cur)
    return EFBIG;
  for (uint64_t done = 0; done < size;) {
    long written = systemCall(SYS_pwrite64, descriptor,
                              static_cast<const char *>(bytes) + done,
                              size - done, offset + done);
    if (written > 0)
      done += written;
    else if (written != -EINTR)
      return written < 0 ? -static_cast<int>(written) : ENOSPC;
  }
  return 0;
}

int File::writeZeros(uint64_t size, uint64_t offset) const {
  static std::array<char, maxPageSize> zeros;
  for (uint64_t done = 0; done < size; done += zeros.size()) {
    uint64_t part = size - done < zeros.size() ? size - done : zeros.size();
    if (int error = write(zeros.data(), part, offset + done))
      return error;
  }
  return 0;
}

size_t File::read(void *bytes, size_t size) const {
  long count = systemCall(SYS_read, descriptor, bytes, size);
  return count < 0 ? 0 : count;
}

SignalBlock::SignalBlock() {
  uint64_t all = ~uint64_t{0};
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &previous, sizeof(all));
}

SignalBlock::~SignalBlock() {
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &previous, 0, sizeof(previous));
}

int renameFile(const char *from, const char *to) {
  return -static_cast<int>(
      systemCall(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to));
}

int removeFile(const char *path) {
  return -static_cast<int>(systemCall(SYS_unlinkat, AT_FDCWD, path, 0));
}

uint64_t nanosecondsNow() {
  timespec now{};
  systemCall(SYS_clock_gettime, CLOCK_REALTIME, &now);
  return now.tv_sec * uint64_t{1000000000} + now.tv_nsec;
}

uint64_t randomId() {
  // The other terms keep ids apart where the kernel gives no random bytes.
  static std::atomic<uint64_t> calls;
  uint64_t id = 0;
  systemCall(SYS_getrandom, &id, sizeof(id), GRND_NONBLOCK);
  id = format::mix(id, systemCall(SYS_getpid));
  return format::mix(format::mix(id, nanosecondsNow()), ++calls);
}

} // namespace covpath::rt
