// How a process finds its test's variables after an ancestor has cleared the
// environment.
//
// A resource limit outlives that. `covpath run` sets the soft limit on file
// locks, which Linux has not enforced since 2.4, to a number that names a file
// with the variables, each ended by a zero byte.

#pragma once

#include <cstdint>

namespace covpath::format {

/// Stands for the file /proc/PROCESS/fd/FOLDER/FILE.
struct Tether {
  uint64_t process, folder, file;

  static constexpr Tether from(uint64_t limit) {
    return {limit >> 40, limit >> 24 & 0xffff, limit & 0xffffff};
  }
  constexpr uint64_t limit() const {
    return process << 40 | folder << 24 | file;
  }
  constexpr bool isValid() const {
    return process != 0 && process <= 1 << 22 && folder <= 0xffff &&
           file <= 0xffffff;
  }
};

} // namespace covpath::format
