// Lets the processes of a test find its variables if they lose the environment.
// See format/Tether.h.

#pragma once

#include "process/Child.h"
#include "process/ScratchFolder.h"

#include <sys/resource.h>

namespace covpath::run {

/// The launch's variables that a tether carries, as NAME=VALUE.
format::Texts tetheredSettings(const format::Launch &launch);
/// The launch, with those variables unset.
format::Launch withoutTethered(format::Launch launch);

class Tethers {
public:
  explicit Tethers(const process::ScratchFolder &scratch);
  Tethers(const Tethers &) = delete;
  ~Tethers();

  /// Applies to the processes that covpath starts until the next call. Returns
  /// false if the system does not allow it.
  bool tie(size_t job, ArrayRef<std::string> settings) const;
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
