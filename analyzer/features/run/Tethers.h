// Lets the processes of a test find its variables if they lose the environment.
// See format/Tether.h.

#pragma once

#include "process/Child.h"
#include "process/ScratchFolder.h"

#include <sys/resource.h>

namespace covpath::run {

class Tethers {
public:
  explicit Tethers(const process::ScratchFolder &scratch);
  Tethers(const Tethers &) = delete;
  ~Tethers();

  /// Applies to the processes that covpath starts until the next call.
  void tie(size_t job, const format::Launch &launch) const;
  void untie(size_t job) const { std::remove(fileOf(job).c_str()); }

private:
  std::string fileOf(size_t job) const {
    return scratch.path(std::to_string(job));
  }

  const process::ScratchFolder &scratch;
  int folder;
  rlimit original{};
};

} // namespace covpath::run
