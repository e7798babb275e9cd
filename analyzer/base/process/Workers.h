// Runs tasks in forked workers, so that a solver that crashes or hangs loses
// only its own task.

#pragma once

#include "format/Fields.h"
#include "process/Supervisor.h"

namespace covpath::process {

struct WorkerLimits {
  double seconds; ///< For each task.
  size_t parallel = 1;
  /// 0 leaves these as they are.
  unsigned stackBytes = 0;
  uint64_t dataBytes = 0;
  /// A signal that a `DeferredStop` holds back ends the tasks, as time would.
  bool endsOnSignal = false;
  /// For all tasks together.
  Clock::time_point deadline = Clock::time_point::max();
};

template <typename Reply> struct TaskResult {
  /// All that the task sent, even if it did not finish.
  std::vector<Reply> replies;
  /// The task's own error, or how its worker ended. Empty if it finished.
  std::string failure;
  bool hasTimedOut = false;
};

template <typename Reply> using Send = function_ref<void(const Reply &)>;
template <typename Reply> using Task = function_ref<Error(size_t, Send<Reply>)>;
/// Returns whether further tasks should start.
template <typename Reply>
using OnResult = function_ref<bool(size_t, TaskResult<Reply>)>;

/// `runTasks`, for replies that are bytes already.
void runRawTasks(size_t count, const WorkerLimits &limits,
                 Task<std::string> task, OnResult<std::string> onResult);

/// Runs `task` for each index below `count`, in order, each in a worker of its
/// own. `onResult` runs in this process. A `Reply` is any type that
/// format/Fields.h can store.
template <typename Reply>
void runTasks(size_t count, const WorkerLimits &limits, Task<Reply> task,
              OnResult<Reply> onResult) {
  runRawTasks(
      count, limits,
      [&](size_t index, Send<std::string> send) {
        return task(index, [&](const Reply &reply) {
          std::string bytes;
          format::FieldWriter{bytes}(reply);
          send(bytes);
        });
      },
      [&](size_t index, TaskResult<std::string> raw) {
        TaskResult<Reply> result{{}, std::move(raw.failure), raw.hasTimedOut};
        for (const std::string &bytes : raw.replies) {
          format::FieldReader reader(bytes);
          reader(result.replies.emplace_back());
          COVPATH_ASSERT(reader.readAll(), "a reply must read as it was sent");
        }
        return onResult(index, std::move(result));
      });
}

/// Runs all tasks at once, and gives their replies in order. A signal that a
/// `DeferredStop` holds back ends the tasks, and those then give none. `what`
/// names them in an error.
template <typename Reply>
Expected<std::vector<Reply>>
runAtOnce(StringRef what, size_t count,
          function_ref<Expected<Reply>(size_t)> task) {
  std::vector<TaskResult<Reply>> results(count);
  runTasks<Reply>(
      count, {.seconds = 0, .parallel = count, .endsOnSignal = true},
      [&](size_t index, Send<Reply> send) -> Error {
        send(COVPATH_TRY(task(index)));
        return Error::success();
      },
      [&](size_t index, TaskResult<Reply> result) {
        results[index] = std::move(result);
        return true;
      });
  std::vector<Reply> replies;
  for (TaskResult<Reply> &result : results) {
    if (result.hasTimedOut)
      continue;
    if (result.replies.empty())
      return failure("{} has failed: {}", what, result.failure);
    replies.push_back(std::move(result.replies.front()));
  }
  return replies;
}

/// Works out one reply in a worker.
template <typename Reply>
TaskResult<Reply> runTask(double seconds, function_ref<Reply()> task) {
  TaskResult<Reply> only;
  runTasks<Reply>(
      1, {seconds},
      [&](size_t, Send<Reply> send) {
        send(task());
        return Error::success();
      },
      [&](size_t, TaskResult<Reply> result) {
        only = std::move(result);
        return true;
      });
  return only;
}

} // namespace covpath::process
