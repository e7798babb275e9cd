// Starts processes, each in a group of its own, and waits for them.

#ifndef COVPATH_RUN_PROCESSES_H
#define COVPATH_RUN_PROCESSES_H

#include "format/Run.h"
#include "run/Watchdog.h"
#include "support/Support.h"

#include <chrono>
#include <csignal>

namespace covpath::run {

struct Ending {
  enum Kind : uint8_t { Exited, Signalled, TimedOut };
  size_t tag;
  Kind kind;
  int code; ///< The exit code or the signal.
  uint64_t microseconds;

  /// "exit code 3", "signal 11 (Segmentation fault)".
  std::string text() const;
};

/// The user stopped covpath, as with Ctrl-C.
class Interrupted : public llvm::ErrorInfo<Interrupted> {
public:
  static char ID; // NOLINT(readability-identifier-naming): LLVM's name.
  explicit Interrupted(int signal) : signal(signal) {}
  void log(llvm::raw_ostream &out) const override { out << "interrupted"; }
  std::error_code convertToErrorCode() const override {
    return std::make_error_code(std::errc::interrupted);
  }

  int signal;
};

/// It takes over the signals that would end covpath, so only one may exist. Its
/// end kills the groups that still run.
class Processes {
public:
  Processes();
  Processes(const Processes &) = delete;
  ~Processes();

  /// Standard output goes to the file `output`, and so does standard error
  /// unless `errors` names another. A timeout of 0 is none.
  llvm::Error start(size_t tag, const format::Launch &launch,
                    const std::string &output, uint64_t timeoutMicroseconds,
                    const std::string &errors = "");

  /// Returns nothing if a second passes and none ends. Fails as `Interrupted`.
  llvm::Expected<std::optional<Ending>> wait();

  /// Runs one process to its end. No other may be running.
  llvm::Expected<Ending> runOne(const format::Launch &launch,
                                const std::string &output,
                                uint64_t timeoutMicroseconds = 0);

  /// Fails as `Interrupted`, if the user has stopped covpath.
  llvm::Error interruption() const;

  size_t count() const { return children.size(); }

private:
  using Clock = std::chrono::steady_clock;
  struct Child {
    size_t tag;
    pid_t pid;
    Clock::time_point started, deadline;
    bool timedOut = false;
  };

  std::optional<Ending> reap();
  void tellWatchdog();

  std::vector<Child> children;
  Watchdog watchdog;
  std::vector<std::pair<int, struct sigaction>> oldHandlers;
};

/// The file that `launch` would execute. Fails if there is none.
llvm::Expected<std::string> findProgram(const format::Launch &launch);

/// A variable as a process of `launch` would see it.
std::optional<std::string> variableOf(const format::Launch &launch,
                                      llvm::StringRef name);

} // namespace covpath::run

#endif
