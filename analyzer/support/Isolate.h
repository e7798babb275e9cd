// Runs work in child processes, so that a solver that crashes or hangs loses
// only its own task.

#ifndef COVPATH_SUPPORT_ISOLATE_H
#define COVPATH_SUPPORT_ISOLATE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace covpath {

/// What a task sent, which stands even if the task did not finish.
struct TaskOutput {
  enum Ending : uint8_t { Finished, Crashed, TimedOut };
  std::string bytes;
  Ending ending = Crashed;
};

using SendBytes = llvm::function_ref<void(llvm::StringRef)>;

/// Runs `task` for each index below `count`, in order and `parallel` at a time,
/// each in a fork that prints nothing and is killed after `seconds`. `onOutput`
/// runs in this process, and returns whether further tasks should start. Once
/// `isStopped`, the tasks that are running are killed, and no more start.
void runIsolated(size_t count, size_t parallel, double seconds,
                 llvm::function_ref<void(size_t, SendBytes)> task,
                 llvm::function_ref<bool(size_t, TaskOutput)> onOutput,
                 llvm::function_ref<bool()> isStopped = {});

} // namespace covpath

#endif
