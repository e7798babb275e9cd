// Makes sure that no child and no temporary file outlives covpath.

#include "process/Supervisor.h"

#include "process/Spawn.h"
#include "support/DebugLog.h"
#include "support/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

#include <atomic>
#include <csignal>
#include <fmt/ranges.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace covpath::process {
namespace {

/// A fork of covpath would not do, since `killall covpath` would end it too.
constexpr const char *watchdogScript =
    "read -r nothing; read -r children <&3; "
    "for child in $children; do kill -s KILL -- -$child $child; done; "
    "command -p rm -rf -- \"$1\"";

constexpr std::array stopSignals{SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};

/// What the handler needs, which may run on any thread.
std::atomic<int> watchdog, watchdogInput = -1, wakeUp, deferrals, pendingSignal;

[[noreturn]] void stopNow(int signal) {
  // Grandchildren die with their parents. This lets us wait for them too, but
  // not for long, since a test may have started a daemon.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  shutdown(watchdogInput, SHUT_WR);
  if (watchdog != 0)
    waitpid(watchdog, nullptr, 0);
  for (int milliseconds = 0; milliseconds < 500;) {
    pid_t ended = waitpid(-1, nullptr, WNOHANG);
    if (ended < 0)
      break;
    if (ended == 0 && ++milliseconds != 0)
      poll(nullptr, 0, 1);
  }
  std::signal(signal, SIG_DFL);
  raise(signal);
  _exit(128 + signal);
}

void onSignal(int signal) {
  int savedErrno = errno;
  if (signal != SIGCHLD) {
    pendingSignal = signal;
    if (deferrals == 0)
      stopNow(signal);
  }
  eventfd_write(wakeUp, 1);
  errno = savedErrno;
}

void startWatchdog(const std::string &folder, int list) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return;
  SpawnOptions files{.descriptors = {{list, 3}, {ends[1], STDIN_FILENO}}};
  watchdog = valueOrLog(spawn({{"/bin/sh", "-c", watchdogScript, "sh", folder}},
                              files))
                 .value_or(0);
  close(ends[1]);
  watchdogInput = ends[0];
}

} // namespace

char Interrupted::ID;

Supervisor &Supervisor::get() {
  static Supervisor one;
  return one;
}

Supervisor::Supervisor() : list(memfd_create("covpath-children", MFD_CLOEXEC)) {
  SmallString<128> path;
  folderError = sys::fs::createUniqueDirectory("covpath", path);
  if (!folderError)
    folder = absolutePath(path);
  startWatchdog(folder, list);
  wakeUp = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  struct sigaction action{};
  action.sa_handler = onSignal;
  action.sa_flags = SA_RESTART | SA_NOCLDSTOP | SA_NODEFER;
  sigaction(SIGCHLD, &action, nullptr);
  // Whoever started covpath may have left it blocked, and `wait` would hang.
  sigset_t childEnds{};
  sigaddset(&childEnds, SIGCHLD);
  sigprocmask(SIG_UNBLOCK, &childEnds, nullptr);
  for (int signal : stopSignals) {
    struct sigaction old{};
    sigaction(signal, &action, &old);
    // As under nohup. But a script's background job, which starts with SIGINT
    // ignored, can still be stopped by it.
    if (old.sa_handler == SIG_IGN && (signal == SIGHUP || signal == SIGPIPE))
      sigaction(signal, &old, nullptr);
  }
}

Supervisor::~Supervisor() {
  rmdir(folder.c_str());
  if (pid_t shell = watchdog.exchange(0)) {
    kill(shell, SIGKILL);
    waitpid(shell, nullptr, 0);
  }
}

Expected<std::string> Supervisor::temporaryFolder() const {
  if (folderError)
    return errorCodeToError(folderError);
  return folder;
}

void Supervisor::adopt(pid_t child) {
  children.insert(child);
  writeList();
}

void Supervisor::release(pid_t child) {
  children.erase(child);
  writeList();
}

/// The watchdog reads only the first line, so a longer list's end may stay.
void Supervisor::writeList() const {
  std::string line = fmt::format("{}\n", fmt::join(children, " "));
  std::ignore = pwrite(list, line.data(), line.size(), 0);
}

void Supervisor::wait(Clock::time_point deadline,
                      std::vector<pollfd> *descriptors) {
  std::vector<pollfd> none, &requests = descriptors ? *descriptors : none;
  // The least time point would overflow.
  Clock::time_point now = Clock::now();
  auto left = std::chrono::ceil<std::chrono::milliseconds>(
      std::max(deadline, now) - now);
  requests.push_back({wakeUp, POLLIN, 0});
  poll(requests.data(), requests.size(),
       std::clamp<int64_t>(left.count(), 0, INT_MAX));
  requests.pop_back();
  eventfd_t ignored = 0;
  eventfd_read(wakeUp, &ignored);
}

void Supervisor::becomeWorker() {
  isWorker = true;
  for (int signal : stopSignals)
    std::signal(signal, SIG_DFL);
  deferrals = pendingSignal = watchdog = 0;
  close(watchdogInput.exchange(-1));
  close(std::exchange(list, -1));
  close(wakeUp.exchange(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)));
}

DeferredStop::DeferredStop() {
  Supervisor::get();
  ++deferrals;
}

DeferredStop::~DeferredStop() {
  if (wasReported)
    pendingSignal = 0;
  if (--deferrals == 0 && pendingSignal != 0)
    stopNow(pendingSignal);
}

bool DeferredStop::isPending() { return pendingSignal != 0; }

Error DeferredStop::check() {
  wasReported = pendingSignal != 0;
  return wasReported ? make_error<Interrupted>(pendingSignal)
                     : Error::success();
}

} // namespace covpath::process
