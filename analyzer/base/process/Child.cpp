// The one way to start a process, to limit its time and to learn how it ended.

#include "process/Child.h"

#include "process/ScratchFolder.h"
#include "support/Paths.h"
#include "support/Text.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using std::chrono::duration_cast;

namespace covpath::process {

std::string Termination::text() const {
  if (kind == TimedOut)
    return "stopped after " + durationText(microseconds);
  return kind == Exited ? fmt::format("exit code {}", code)
                        : fmt::format("signal {} ({})", code, strsignal(code));
}

Child::Child(pid_t pid, Clock::time_point started, double seconds)
    : pid(pid), started(started) {
  constexpr double mostSeconds = 1e9; // More would overflow the clock.
  if (seconds != 0)
    limit = started +
            duration_cast<Clock::duration>(
                std::chrono::duration<double>(std::min(seconds, mostSeconds)));
  Supervisor::get().adopt(pid);
}

Expected<Child> Child::start(const format::Launch &launch,
                             const SpawnOptions &options, double seconds) {
  DeferredStop untilAdopted;
  SpawnOptions own = options;
  own.leadsGroup = !Supervisor::get().isWorker;
  Clock::time_point started = Clock::now();
  pid_t pid = COVPATH_TRY(spawn(launch, own));
  return Child(pid, started, seconds);
}

Expected<Child> Child::fork(function_ref<void()> body, double seconds) {
  DeferredStop untilAdopted;
  pid_t pid = ::fork();
  if (pid < 0)
    return failure("cannot start a worker: {}", strerror(errno));
  // Both do this, since either may run first.
  if (!Supervisor::get().isWorker)
    setpgid(pid, pid);
  if (pid != 0)
    return Child(pid, Clock::now(), seconds);

  Supervisor::get().becomeWorker();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  // No exception may unwind into the parent's code.
  [&]() noexcept { body(); }();
  _exit(0);
}

Child::~Child() {
  if (pid == 0)
    return;
  kill();
  waitpid(pid, nullptr, 0);
  Supervisor::get().release(pid);
}

/// The leader may have moved to another group.
void Child::kill() const {
  ::kill(-pid, SIGKILL);
  ::kill(pid, SIGKILL);
}

std::optional<Termination> Child::poll() {
  COVPATH_ASSERT(pid != 0, "a child ends only once");
  int status = 0;
  if (waitpid(pid, &status, WNOHANG) != pid) {
    if (Clock::now() >= deadline()) {
      hasTimedOut = true;
      kill();
    }
    return std::nullopt;
  }
  uint64_t time =
      duration_cast<std::chrono::microseconds>(Clock::now() - started).count();
  Supervisor::get().release(std::exchange(pid, 0));
  if (!WIFSIGNALED(status))
    return Termination{Termination::Exited, WEXITSTATUS(status), time};
  return Termination{hasTimedOut ? Termination::TimedOut
                                 : Termination::Signalled,
                     WTERMSIG(status), time};
}

void Child::limitFiles(uint64_t bytes) const {
  rlimit most{bytes, bytes};
  prlimit(pid, RLIMIT_FSIZE, &most, nullptr);
}

Termination Child::wait() {
  for (;; Supervisor::get().wait(deadline()))
    if (std::optional<Termination> end = poll())
      return *end;
}

Expected<Completion> run(const format::Launch &launch, double seconds,
                         bool keepsErrorsApart) {
  ScratchFolder scratch = COVPATH_TRY(ScratchFolder::create());
  SpawnOptions files{scratch.path("output"),
                     keepsErrorsApart ? scratch.path("errors") : ""};
  Child child = COVPATH_TRY(Child::start(launch, files, seconds));
  return Completion{child.wait(), contentsOf(files.output),
                    contentsOf(files.errors)};
}

} // namespace covpath::process
