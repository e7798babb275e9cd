// Makes copies of a starting program for covpath.

#include "ForkServer.h"

#include "System.h"
#include "format/ForkServer.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace covpath::rt {
namespace {

format::ForkRequest request;

void exitUnless(bool isFine) {
  constexpr int cannotStart = 127;
  if (!isFine)
    systemCall(SYS_exit_group, cannotStart);
}

const char *takePath(const char *&rest) {
  const char *path = rest;
  while (*rest++) {
  }
  return path;
}

void redirect(int descriptor, const char *path, int flags) {
  long opened = systemCall(SYS_openat, AT_FDCWD, path, flags, 0666);
  exitUnless(systemCall(SYS_dup3, opened, descriptor, 0) == descriptor);
  systemCall(SYS_close, opened);
}

/// Does what `posix_spawn` would have done for a new process.
void applyRequest() {
  constexpr int writing = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
  systemCall(SYS_setpgid, 0, 0);
  const char *rest = request.paths.data();
  redirect(STDIN_FILENO, takePath(rest), O_RDONLY);
  redirect(STDOUT_FILENO, takePath(rest), writing);
  if (const char *errors = takePath(rest); *errors)
    redirect(STDERR_FILENO, errors, writing);
  else
    systemCall(SYS_dup3, STDOUT_FILENO, STDERR_FILENO, 0);
  exitUnless(systemCall(SYS_chdir, takePath(rest)) == 0);
  rlimit limit{};
  systemCall(SYS_getrlimit, RLIMIT_LOCKS, &limit);
  limit.rlim_cur = request.tether;
  exitUnless(systemCall(SYS_setrlimit, RLIMIT_LOCKS, &limit) == 0);
}

} // namespace

/// `fork` cannot give a copy another parent, so this does glibc's part of it by
/// hand: it renews the thread's stored id, and its list of robust mutexes.
void serveForks(long socket) {
  int *storedId = nullptr;
  systemCall(SYS_prctl, PR_GET_TID_ADDRESS, &storedId);
  long process = systemCall(SYS_getpid);
  exitUnless(storedId && *storedId == process);
  void *mutexes = nullptr;
  size_t mutexesSize = 0;
  systemCall(SYS_get_robust_list, 0, &mutexes, &mutexesSize);

  while (process != 0) {
    systemCall(SYS_write, socket, &process, sizeof(process));
    exitUnless(systemCall(SYS_read, socket, &request, sizeof(request)) > 0);
    // Processors differ in which of the last two arguments is the id's place.
    process = systemCall(
        SYS_clone, CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID, 0,
        0, storedId, storedId);
  }
  systemCall(SYS_set_robust_list, mutexes, mutexesSize);
  systemCall(SYS_close, socket);
  applyRequest();
}

} // namespace covpath::rt
