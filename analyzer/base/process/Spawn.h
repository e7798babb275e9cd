// Turns a launch into a process. Outside this folder, use `Child`, which also
// sees to the process's end.

#pragma once

#include "format/Launch.h"
#include "support/Support.h"

#include <sys/types.h>

namespace covpath::process {

struct SpawnOptions {
  std::string output = "/dev/null";
  std::string errors; ///< If empty, standard error goes to `output` too.
  /// Descriptors to pass on, each with the number that it gets in the child.
  std::vector<std::pair<int, int>> descriptors;
  /// Turns off address randomisation, where the system allows that.
  bool fixesAddresses = false;
  bool leadsGroup = true;
};

Expected<pid_t> spawn(const format::Launch &launch,
                      const SpawnOptions &options);

/// The file that `launch` would execute. Fails if there is none.
Expected<std::string> findProgram(const format::Launch &launch);

/// A variable as a process of `launch` would see it.
std::optional<std::string> variableOf(const format::Launch &launch,
                                      StringRef name);

} // namespace covpath::process
