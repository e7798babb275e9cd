// System calls and small helpers that stay out of libc.
//
// The runtime is entered between any two instructions of its host. Going
// around libc keeps it from touching errno or a vector register, from being a
// cancellation point, and from calling a function that the host has replaced.

#pragma once

#include "cpu/Instructions.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

namespace covpath::rt {

/// The least and the greatest size that a kernel's pages may have.
inline constexpr size_t minPageSize = 4096, maxPageSize = 65536;

/// Returns the call's result, or an error number negated.
template <typename... Arguments>
long systemCall(long number, Arguments... arguments) {
  return enterKernel(number, {(long)arguments...});
}

inline void zeroBytes(void *to, size_t size) { fillBytes(to, 0, size); }

/// Where all pages will be used, one call costs less than a fault for each.
enum Paging : uint16_t { AtOnce = MAP_POPULATE, Lazily = MAP_NORESERVE };

/// Maps a part of a file, or zeroed memory if `file` is -1. Null on failure.
inline void *mapMemory(size_t size, long file = -1, uint64_t offset = 0,
                       Paging paging = AtOnce) {
  int flags = paging | (file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED);
  long address = systemCall(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, flags,
                            file, offset);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel returns an integer.
  return address < 0 ? nullptr : reinterpret_cast<void *>(address);
}

/// An open file. The runtime holds none for longer than one operation, so its
/// host may close or reuse any descriptor.
class File {
public:
  File(const char *path, int flags)
      : descriptor(
            systemCall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0666)) {}
  ~File() {
    if (descriptor >= 0)
      systemCall(SYS_close, descriptor);
  }
  File(const File &) = delete;
  File &operator=(const File &) = delete;

  /// These return 0 or an error number.
  int error() const {
    return descriptor < 0 ? -static_cast<int>(descriptor) : 0;
  }
  int write(const void *bytes, uint64_t size, uint64_t offset) const;
  int writeZeros(uint64_t size, uint64_t offset) const;

  /// Returns how many bytes it read, which is 0 at the end or on an error.
  size_t read(void *bytes, size_t size) const;
  void *map(size_t size, uint64_t offset) const {
    return mapMemory(size, descriptor, offset);
  }
  /// Null unless the file has just this size.
  void *mapLazily(size_t size) const {
    return systemCall(SYS_lseek, descriptor, 0, SEEK_END) ==
                   static_cast<long>(size)
               ? mapMemory(size, descriptor, 0, Lazily)
               : nullptr;
  }

private:
  long descriptor;
};

/// Holds back all signals while it lives.
class SignalBlock {
public:
  SignalBlock();
  ~SignalBlock();
  SignalBlock(const SignalBlock &) = delete;
  SignalBlock &operator=(const SignalBlock &) = delete;

private:
  uint64_t previous = 0;
};

/// These return 0 or an error number.
int renameFile(const char *from, const char *to);
int removeFile(const char *path);

uint64_t nanosecondsNow();
uint64_t randomId();

} // namespace covpath::rt
