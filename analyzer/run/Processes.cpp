// Starts processes, each in a group of its own, and waits for them.
//
// LLVM's own functions for this know neither groups nor working directories.

#include "run/Processes.h"

#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <atomic>
#include <fcntl.h>
#include <filesystem>
#include <map>
#include <poll.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono;

namespace covpath::run {
namespace {

/// A handler may run on any thread, and wakes `wait` through this.
std::atomic<int> wakeUp, stopSignal;

void onSignal(int signal) {
  int savedErrno = errno;
  if (signal != SIGCHLD)
    stopSignal = signal;
  eventfd_write(wakeUp, 1);
  errno = savedErrno;
}

/// The leader may have moved to another group.
void killGroup(pid_t leader) {
  kill(-leader, SIGKILL);
  kill(leader, SIGKILL);
}

format::Texts environmentOf(const format::Launch &launch) {
  std::map<StringRef, StringRef> entries;
  for (char **entry = environ; *entry; ++entry)
    entries.try_emplace(StringRef(*entry).split('=').first, *entry);
  for (StringRef change : launch.environment)
    if (change.contains('='))
      entries[change.split('=').first] = change;
    else
      entries.erase(change);
  auto values = make_second_range(entries);
  return {values.begin(), values.end()};
}

std::vector<char *> pointersTo(format::Texts &texts) {
  std::vector<char *> pointers;
  for (std::string &text : texts)
    pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Returns an `errno` value.
int spawn(pid_t &pid, const std::string &program, const format::Launch &launch,
          const std::string &output, const std::string &errors) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  auto release = make_scope_exit([&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  });
  posix_spawn_file_actions_addopen(
      &actions, STDIN_FILENO,
      launch.input.empty() ? "/dev/null" : launch.input.c_str(), O_RDONLY, 0);
  constexpr int writing = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(),
                                   writing, 0666);
  if (errors.empty())
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  else
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(),
                                     writing, 0666);
  if (!launch.directory.empty())
    posix_spawn_file_actions_addchdir_np(&actions, launch.directory.c_str());
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  format::Texts arguments = launch.arguments,
                environment = environmentOf(launch);
  auto attempt = [&](const char *file) {
    return posix_spawn(&pid, file, &actions, &attributes,
                       pointersTo(arguments).data(),
                       pointersTo(environment).data());
  };
  int error = attempt(program.c_str());
  // Like a shell, take a text file with no `#!` line for a script.
  if (error != ENOEXEC || StringRef(contentsOf(program)).contains('\0'))
    return error;
  arguments.front() = program;
  arguments.insert(arguments.begin(), "sh");
  return attempt("/bin/sh");
}

} // namespace

char Interrupted::ID;

std::string Ending::text() const {
  if (kind == TimedOut)
    return "stopped after " + durationText(microseconds);
  return kind == Exited ? fmt::format("exit code {}", code)
                        : fmt::format("signal {} ({})", code, strsignal(code));
}

Processes::Processes() {
  wakeUp = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  stopSignal = 0;
  struct sigaction action{};
  action.sa_handler = onSignal;
  action.sa_flags = SA_RESTART | SA_NOCLDSTOP;
  for (int signal : {SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM}) {
    struct sigaction old{};
    sigaction(signal, nullptr, &old);
    if (signal == SIGHUP && old.sa_handler == SIG_IGN)
      continue; // Under nohup.
    sigaction(signal, &action, nullptr);
    oldHandlers.emplace_back(signal, old);
  }
}

Processes::~Processes() {
  for (const Child &child : children)
    killGroup(child.pid);
  for (const Child &child : children)
    waitpid(child.pid, nullptr, 0);
  for (const auto &[signal, action] : oldHandlers)
    sigaction(signal, &action, nullptr);
  close(wakeUp);
}

Error Processes::start(size_t tag, const format::Launch &launch,
                       const std::string &output, uint64_t timeoutMicroseconds,
                       const std::string &errors) {
  Expected<std::string> program = findProgram(launch);
  if (!program)
    return program.takeError();
  if (!launch.input.empty() && access(launch.input.c_str(), R_OK) != 0)
    return failure("cannot read {}: {}", launch.input, strerror(errno));
  Child child{tag, 0, Clock::now(), Clock::time_point::max()};
  if (timeoutMicroseconds != 0)
    child.deadline = child.started + microseconds(timeoutMicroseconds);
  // It must be up already, so that it hears of the child at once.
  tellWatchdog();
  if (int error = spawn(child.pid, *program, launch, output, errors))
    return failure("cannot start {}: {}", launch.arguments.front(),
                   strerror(error));
  children.push_back(child);
  tellWatchdog();
  return Error::success();
}

void Processes::tellWatchdog() {
  watchdog.watch(map_to_vector(children, std::mem_fn(&Child::pid)));
}

/// What a finished process leaves behind stays, since a fixture may start a
/// server.
std::optional<Ending> Processes::reap() {
  for (auto child = children.begin(); child != children.end(); ++child) {
    int status = 0;
    if (waitpid(child->pid, &status, WNOHANG) != child->pid) {
      if (Clock::now() >= child->deadline) {
        child->timedOut = true;
        killGroup(child->pid);
      }
      continue;
    }
    auto time = duration_cast<microseconds>(Clock::now() - child->started);
    Ending ending{child->tag, Ending::Exited, WEXITSTATUS(status),
                  static_cast<uint64_t>(time.count())};
    if (WIFSIGNALED(status)) {
      ending.kind = child->timedOut ? Ending::TimedOut : Ending::Signalled;
      ending.code = WTERMSIG(status);
    }
    children.erase(child);
    tellWatchdog();
    return ending;
  }
  return std::nullopt;
}

Error Processes::interruption() const {
  if (stopSignal != 0)
    return make_error<Interrupted>(stopSignal);
  return Error::success();
}

Expected<std::optional<Ending>> Processes::wait() {
  for (Clock::time_point end = Clock::now() + 1s; Clock::now() < end;) {
    eventfd_t ignored = 0;
    eventfd_read(wakeUp, &ignored);
    if (Error error = interruption())
      return error;
    if (std::optional<Ending> ending = reap())
      return ending;
    Clock::time_point next = end;
    for (const Child &child : children)
      if (!child.timedOut)
        next = std::min(next, child.deadline);
    pollfd request{wakeUp, POLLIN, 0};
    poll(&request, 1,
         std::max<int>(ceil<milliseconds>(next - Clock::now()).count(), 0));
  }
  return std::nullopt;
}

Expected<Ending> Processes::runOne(const format::Launch &launch,
                                   const std::string &output,
                                   uint64_t timeoutMicroseconds) {
  if (Error error = start(0, launch, output, timeoutMicroseconds))
    return error;
  while (true) {
    Expected<std::optional<Ending>> ending = wait();
    if (!ending)
      return ending.takeError();
    if (*ending)
      return **ending;
  }
}

Expected<std::string> findProgram(const format::Launch &launch) {
  if (!launch.directory.empty() && !sys::fs::is_directory(launch.directory))
    return failure("its directory, {}, does not exist", launch.directory);
  const std::string &name = launch.arguments.front();
  if (name.empty())
    return failure("its program is missing. Build it first");
  std::filesystem::path directory = launch.directory;
  if (StringRef(name).contains('/')) {
    std::string path = directory / name;
    if (sys::fs::can_execute(path))
      return path;
    return failure("cannot start {}: {}", name,
                   sys::fs::exists(path) ? "it is not an executable file"
                                         : "there is no such file");
  }
  std::string folders = variableOf(launch, "PATH").value_or("/usr/bin:/bin");
  for (StringRef folder : split(folders, ':'))
    if (std::string path = directory / folder.str() / name;
        sys::fs::can_execute(path))
      return path;
  return failure("cannot start {}: it is not on the PATH{}", shellWord(name),
                 sys::fs::can_execute((directory / name).string())
                     ? ". Write ./" + name
                     : "");
}

std::optional<std::string> variableOf(const format::Launch &launch,
                                      StringRef name) {
  for (StringRef change : reverse(launch.environment)) {
    if (change == name)
      return std::nullopt;
    if (change.consume_front(name) && change.consume_front("="))
      return change.str();
  }
  return sys::Process::GetEnv(name);
}

} // namespace covpath::run
