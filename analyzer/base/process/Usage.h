// What some running processes take of the machine.

#pragma once

#include "support/Support.h"

#include <sys/types.h>

namespace covpath::process {

struct Usage {
  uint64_t memoryBytes = 0;  ///< Resident now.
  uint64_t writtenBytes = 0; ///< So far, also by children that have ended.
};

/// Of all processes in these groups.
Usage usageOf(ArrayRef<pid_t> groups);

/// Kills what a `Child` has left behind.
void killGroup(pid_t group);

} // namespace covpath::process
