// Makes sure that no child and no temporary file outlives covpath.
//
// A watchdog, which is a small shell script, shares the list of children. When
// its input closes, it kills them and removes the temporary files. The kernel
// closes that input if covpath is killed outright. On Ctrl-C and the like, a
// signal handler closes it, waits for the watchdog, and then ends covpath.

#pragma once

#include "support/Clock.h"
#include "support/Support.h"

#include <chrono>
#include <poll.h>
#include <set>

namespace covpath::process {

/// There is one, which starts when it is first needed. It is not thread-safe.
class Supervisor {
public:
  static Supervisor &get();
  ~Supervisor();

  /// The folder that holds all temporary files.
  Expected<std::string> temporaryFolder() const;
  void adopt(pid_t child);
  void release(pid_t child);
  /// Returns once a descriptor is ready, a child has ended, a signal has come
  /// or the deadline has passed.
  void wait(Clock::time_point deadline,
            std::vector<pollfd> *descriptors = nullptr);

  /// For a forked worker. Its children join its process group and end with
  /// that, so it needs no watchdog.
  void becomeWorker();
  bool isWorker = false;

private:
  Supervisor();
  void writeList() const;

  std::set<pid_t> children;
  int list; ///< The file, in memory, from which the watchdog reads them.
  std::string folder;
  std::error_code folderError;
};

/// The user has stopped covpath, as with Ctrl-C.
class Interrupted : public llvm::ErrorInfo<Interrupted> {
public:
  static char ID; // NOLINT(readability-identifier-naming): LLVM's name.

  explicit Interrupted(int signal) : signal(signal) {}
  void log(raw_ostream &out) const override { out << "interrupted"; }
  std::error_code convertToErrorCode() const override {
    return std::make_error_code(std::errc::interrupted);
  }

  int signal;
};

/// While one exists, Ctrl-C does not end covpath. That happens at its end,
/// unless `check` has handed the signal to code that has results to save first.
class DeferredStop {
public:
  DeferredStop();
  DeferredStop(const DeferredStop &) = delete;
  ~DeferredStop();

  /// Fails as `Interrupted` if a signal has come.
  Error check();
  /// Whether one has come that such an object is holding back.
  static bool isPending();

private:
  bool wasReported = false;
};

} // namespace covpath::process
