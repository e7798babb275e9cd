// An instrumented program that waits at its start, and makes copies of itself.

#include "process/ForkServer.h"

#include "format/ForkServer.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fcntl.h>
#include <filesystem>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace covpath::process {
namespace {

/// 0 is no limit.
void limitWaiting(int socket, time_t seconds) {
  timeval limit{seconds, 0};
  setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit));
}

/// The constructors of libraries without probes have run by now. `socket` is
/// the one descriptor that the server has beyond those of any child.
Error checkSharesNothing(pid_t server, int socket) {
  fs::path folder = fmt::format("/proc/{}", server);
  std::error_code error;
  if (std::distance(fs::directory_iterator(folder / "task", error), {}) != 1)
    return failure("it has started a thread");
  for (const fs::path &entry : fs::directory_iterator(folder / "fd", error))
    if (int number = std::stoi(entry.filename()); number > STDERR_FILENO &&
                                                  number != socket &&
                                                  fcntl(number, F_GETFD) != 0)
      return failure("it has opened a file");
  auto maps = MemoryBuffer::getFileAsStream((folder / "maps").string());
  if (!maps || (*maps)->getBuffer().contains(" rw-s "))
    return failure("it has shared memory");
  return Error::success();
}

} // namespace

Expected<std::unique_ptr<ForkServer>> ForkServer::start(Starter starter) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return failure("cannot make a socket: {}", strerror(errno));
  auto [ours, theirs] = ends;
  std::unique_ptr<ForkServer> result(new ForkServer(ours));
  limitWaiting(ours, 2);
  Expected<Child> child =
      starter(fmt::format("{}={}", format::serverVariable, theirs),
              {.descriptors = {{theirs, theirs}}});
  close(theirs);
  result->server.emplace(COVPATH_TRY(std::move(child)));
  pid_t pid = COVPATH_TRY(result->receiveId());
  if (pid != result->server->group())
    return failure("another process has answered for it");
  COVPATH_TRY(checkSharesNothing(pid, theirs));
  // Giving up on a request could leave a copy that nobody watches.
  limitWaiting(ours, 0);
  return result;
}

ForkServer::~ForkServer() { close(socket); }

Expected<pid_t> ForkServer::receiveId() const {
  long id = 0;
  if (sys::RetryAfterSignal(-1, read, socket, &id, sizeof(id)) != sizeof(id))
    return failure("it does not answer");
  if (id <= 0)
    return failure("it cannot fork: {}", strerror(-id));
  return id;
}

Expected<Child> ForkServer::fork(const format::Launch &launch,
                                 const SpawnOptions &options, double seconds) {
  // The server is not in covpath's working directory.
  fs::path here = fs::current_path();
  std::string paths = fmt::format(
      "{1}{0}{2}{0}{3}{0}{4}{0}", '\0',
      (here / (launch.input.empty() ? "/dev/null" : launch.input)).string(),
      options.output, options.errors, (here / launch.directory).string());
  format::ForkRequest request; // NOLINT(*-member-init): only a part is sent.
  if (paths.size() > request.paths.size())
    return failure("its paths are too long");
  llvm::copy(paths, request.paths.begin());
  rlimit tether{};
  getrlimit(RLIMIT_LOCKS, &tether);
  request.tether = tether.rlim_cur;

  DeferredStop untilAdopted;
  Clock::time_point started = Clock::now();
  send(socket, &request, offsetof(format::ForkRequest, paths) + paths.size(),
       MSG_NOSIGNAL);
  pid_t pid = COVPATH_TRY(receiveId());
  // The copy does this too, since either may run first.
  setpgid(pid, pid);
  return Child(pid, started, seconds);
}

} // namespace covpath::process
