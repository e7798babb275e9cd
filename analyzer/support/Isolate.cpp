// Runs work in child processes.

#include "support/Isolate.h"

#include <array>
#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <list>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace covpath {
namespace {

struct Worker {
  size_t index;
  Clock::time_point deadline;
  pid_t pid = -1;
  int pipe = -1;
  TaskOutput output;
};

[[noreturn]] void work(size_t index, int pipe,
                       function_ref<void(size_t, SendBytes)> task) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  auto send = [&](StringRef bytes) {
    while (!bytes.empty()) {
      ssize_t sent = write(pipe, bytes.data(), bytes.size());
      if (sent < 0 && errno != EINTR)
        _exit(1);
      bytes = bytes.drop_front(std::max<ssize_t>(sent, 0));
    }
  };
  try {
    task(index, send);
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

bool start(Worker &worker, function_ref<void(size_t, SendBytes)> task) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return false;
  worker.pid = fork();
  if (worker.pid == 0)
    work(worker.index, ends[1], task);
  close(ends[1]);
  worker.pipe = ends[0];
  if (worker.pid < 0)
    close(worker.pipe);
  return worker.pid > 0;
}

/// Returns whether the worker has ended.
bool attend(Worker &worker, bool isReadable) {
  TaskOutput &output = worker.output;
  if (Clock::now() >= worker.deadline) {
    kill(worker.pid, SIGKILL);
    output.ending = TaskOutput::TimedOut;
  }
  if (!isReadable)
    return false;
  std::array<char, 1 << 16> buffer;
  ssize_t size = read(worker.pipe, buffer.data(), buffer.size());
  if (size > 0)
    output.bytes.append(buffer.data(), size);
  if (size > 0 || (size < 0 && errno == EINTR))
    return false;
  close(worker.pipe);
  int status = -1;
  if (waitpid(worker.pid, &status, 0) == worker.pid && status == 0)
    output.ending = TaskOutput::Finished;
  return true;
}

} // namespace

void runIsolated(size_t count, size_t parallel, double seconds,
                 function_ref<void(size_t, SendBytes)> task,
                 function_ref<bool(size_t, TaskOutput)> onOutput,
                 function_ref<bool()> isStopped) {
  constexpr int tickMilliseconds = 100;
  // Whoever started covpath may have asked for children to vanish unreported.
  signal(SIGCHLD, SIG_DFL);
  std::list<Worker> workers;
  auto limit = std::chrono::duration_cast<Clock::duration>(
      std::chrono::duration<double>(seconds));
  auto report = [&](Worker &worker) {
    if (!onOutput(worker.index, std::move(worker.output)))
      count = 0;
  };
  for (size_t next = 0; next < count || !workers.empty();) {
    if (isStopped && isStopped()) {
      count = 0;
      for (Worker &worker : workers)
        worker.deadline = Clock::now();
    }
    if (next < count && workers.size() < parallel) {
      Worker worker{next++, Clock::now() + limit};
      if (start(worker, task))
        workers.push_back(std::move(worker));
      else
        report(worker);
      continue;
    }
    std::vector<pollfd> requests;
    for (const Worker &worker : workers)
      requests.push_back({worker.pipe, POLLIN, 0});
    poll(requests.data(), requests.size(), tickMilliseconds);
    auto worker = workers.begin();
    for (const pollfd &request : requests) {
      auto current = worker++;
      if (attend(*current, request.revents != 0)) {
        report(*current);
        workers.erase(current);
      }
    }
  }
}

} // namespace covpath
