// Kills process groups if covpath is killed outright, and so cannot do it.

#ifndef COVPATH_RUN_WATCHDOG_H
#define COVPATH_RUN_WATCHDOG_H

#include "llvm/ADT/ArrayRef.h"

#include <sys/types.h>

namespace covpath::run {

class Watchdog {
public:
  Watchdog() = default;
  Watchdog(const Watchdog &) = delete;
  ~Watchdog();

  /// Replaces the list of groups.
  void watch(llvm::ArrayRef<pid_t> leaders);

private:
  void start();

  int socket = -1;
  pid_t shell = 0;
};

} // namespace covpath::run

#endif
