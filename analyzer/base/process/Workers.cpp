// Runs tasks in forked workers. Each writes messages to a pipe: a header, and
// then as many bytes as that says.

#include "process/Workers.h"

#include "process/Child.h"

#include "llvm/Support/thread.h"

#include <fcntl.h>
#include <list>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace covpath::process {
namespace {

struct MessageHeader {
  uint64_t size : 63, isFailure : 1;
};

struct Worker {
  size_t index;
  Child child;
  int pipe;
  std::string received;
};

void work(size_t index, int pipe, const WorkerLimits &limits,
          Task<std::string> task) {
  raw_fd_ostream out(pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  auto send = [&](const std::string &bytes, bool isFailure = false) {
    MessageHeader header{bytes.size(), isFailure};
    out.write(reinterpret_cast<const char *>(&header), sizeof(header)) << bytes;
  };
  auto body = [&] {
    try {
      if (Error error = task(index, send))
        send(toString(std::move(error)), /*isFailure=*/true);
    } catch (const std::exception &error) {
      send(error.what(), /*isFailure=*/true);
    }
  };
  if (rlimit memory{limits.dataBytes, limits.dataBytes}; limits.dataBytes != 0)
    setrlimit(RLIMIT_DATA, &memory);
  if (limits.stackBytes == 0)
    body();
  else
    llvm::thread(std::optional(limits.stackBytes), body).join();
}

Expected<Worker> startWorker(size_t index, const WorkerLimits &limits,
                             Task<std::string> task) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return errorCodeToError(errnoAsErrorCode());
  Expected<Child> child =
      Child::fork([&] { work(index, ends[1], limits, task); }, limits.seconds);
  close(ends[1]);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  if (child)
    return Worker{index, std::move(*child), ends[0]};
  close(ends[0]);
  return child.takeError();
}

/// Takes what is in the pipe, and closes that at its end.
void receive(Worker &worker) {
  std::array<char, 1 << 16> buffer;
  ssize_t size = 0;
  while ((size = read(worker.pipe, buffer.data(), buffer.size())) > 0)
    worker.received.append(buffer.data(), size);
  if (size == 0)
    close(std::exchange(worker.pipe, -1));
}

TaskResult<std::string> resultOf(StringRef received, const Termination &end) {
  TaskResult<std::string> result{
      {}, end.succeeded() ? "" : end.text(), end.kind == Termination::TimedOut};
  for (MessageHeader header{}; received.size() >= sizeof(header);) {
    std::memcpy(&header, received.data(), sizeof(header));
    received = received.drop_front(sizeof(header));
    if (header.size > received.size())
      break;
    (header.isFailure ? result.failure : result.replies.emplace_back()) =
        received.take_front(header.size);
    received = received.drop_front(header.size);
  }
  return result;
}

} // namespace

void runRawTasks(size_t count, const WorkerLimits &limits,
                 Task<std::string> task, OnResult<std::string> onResult) {
  COVPATH_ASSERT(limits.parallel != 0, "tasks need a worker");
  std::list<Worker> workers;
  auto report = [&](size_t index, TaskResult<std::string> result) {
    if (!onResult(index, std::move(result)))
      count = 0;
  };
  for (size_t next = 0; next < count || !workers.empty();) {
    if (next < count && workers.size() < limits.parallel) {
      if (Expected<Worker> worker = startWorker(next, limits, task))
        workers.push_back(std::move(*worker));
      else
        report(next, {.failure = toString(worker.takeError())});
      ++next;
      continue;
    }
    std::vector<pollfd> pipes;
    Clock::time_point deadline = limits.deadline > Clock::now()
                                     ? limits.deadline
                                     : Clock::time_point::max();
    for (Worker &worker : workers) {
      if ((limits.endsOnSignal && DeferredStop::isPending()) ||
          Clock::now() >= limits.deadline)
        worker.child.expire();
      pipes.push_back({worker.pipe, POLLIN, 0});
      deadline = std::min(deadline, worker.child.deadline());
    }
    Supervisor::get().wait(deadline, &pipes);
    workers.remove_if([&](Worker &worker) {
      std::optional<Termination> end = worker.child.poll();
      receive(worker);
      if (end) {
        close(worker.pipe);
        report(worker.index, resultOf(worker.received, *end));
      }
      return end.has_value();
    });
  }
}

} // namespace covpath::process
