// Kills process groups if covpath is killed outright.
//
// A shell in a group of its own reads lists of groups. The kernel closes its
// input when covpath dies, and it then kills those of the last list.

#include "run/Watchdog.h"

#include <csignal>
#include <fcntl.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace covpath::run {

void Watchdog::start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return;
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null",
                                   O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::string name = "sh", option = "-c",
              script = "while read -r list; do last=$list; done; "
                       "for group in $last; do kill -s KILL -- -$group; done";
  char *arguments[] = {name.data(), option.data(), script.data(), nullptr};
  if (posix_spawn(&shell, "/bin/sh", &actions, &attributes, arguments,
                  environ) != 0)
    shell = 0;
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(ends[1]);
  socket = ends[0];
}

void Watchdog::watch(llvm::ArrayRef<pid_t> leaders) {
  if (socket < 0)
    start();
  std::string line = fmt::format("{}\n", fmt::join(leaders, " "));
  send(socket, line.data(), line.size(), MSG_NOSIGNAL);
}

Watchdog::~Watchdog() {
  if (shell != 0) {
    kill(shell, SIGKILL);
    waitpid(shell, nullptr, 0);
  }
  if (socket >= 0)
    close(socket);
}

} // namespace covpath::run
