// The one way to start a process, to limit its time and to learn how it ended.

#pragma once

#include "process/Spawn.h"
#include "process/Supervisor.h"

namespace covpath::process {

/// How a process ended.
struct Termination {
  enum Kind : uint8_t { Exited, Signalled, TimedOut };

  Kind kind;
  int code; ///< The exit code or the signal.
  uint64_t microseconds;

  bool succeeded() const { return kind == Exited && code == 0; }
  /// "exit code 3", "signal 11 (Segmentation fault)".
  std::string text() const;
};

/// A process and its group, which are killed if they outlast this object or
/// their time. What a process leaves behind when it ends by itself stays, since
/// a test's fixture may start a server.
class Child {
public:
  /// A limit of 0 seconds is none.
  static Expected<Child> start(const format::Launch &launch,
                               const SpawnOptions &options, double seconds = 0);
  /// Runs `body` in a copy of this process, which prints nothing.
  static Expected<Child> fork(function_ref<void()> body, double seconds);

  Child(Child &&other) noexcept
      : pid(std::exchange(other.pid, 0)), started(other.started),
        limit(other.limit) {}
  ~Child();

  /// Does not wait. Call it again by `deadline()` at the latest.
  std::optional<Termination> poll();
  Termination wait();
  /// Its own id, and that of its group. Ask before it has ended.
  pid_t group() const { return pid; }
  /// From now on, a signal ends it if it makes a file larger than this.
  void limitFiles(uint64_t bytes) const;
  /// Ends it as if its time were up.
  void expire() { limit = Clock::time_point::min(); }
  Clock::time_point deadline() const {
    return hasTimedOut ? Clock::time_point::max() : limit;
  }

private:
  friend class ForkServer;

  Child(pid_t pid, Clock::time_point started, double seconds);
  void kill() const;

  pid_t pid; ///< 0 once it has ended.
  Clock::time_point started, limit = Clock::time_point::max();
  bool hasTimedOut = false;
};

struct Completion : Termination {
  std::string output;
  std::string errors; ///< Only if they were kept apart from the output.
};

/// Runs a program to its end, and collects what it prints.
Expected<Completion> run(const format::Launch &launch, double seconds = 0,
                         bool keepsErrorsApart = false);

} // namespace covpath::process
