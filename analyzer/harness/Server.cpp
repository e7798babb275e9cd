// One running harness.

#include "harness/Server.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using covpath::format::harness::Message;
using covpath::format::harness::Shared;
namespace wire = covpath::format::harness;

namespace covpath::harness {
namespace {

/// For the static initialisers, on a busy machine.
constexpr double startSeconds = 30;

/// The harness reports for itself, and leaves signals to kill the worker. It
/// makes containers with `malloc`.
std::vector<std::string> environmentFor(bool isSecond) {
  std::vector<std::string> variables{
      fmt::format("ASAN_OPTIONS=symbolize=0:detect_leaks=0:handle_segv=0:"
                  "handle_sigbus=0:handle_sigfpe=0:handle_abort=0:"
                  "alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:"
                  "detect_odr_violation=0:detect_stack_use_after_return=0:"
                  "malloc_context_size=0:quarantine_size_mb=4:"
                  "max_allocation_size_mb={}:max_malloc_fill_size=65536:"
                  "malloc_fill_byte={}:redzone={}",
                  wire::maxHeapBytes >> 20,
                  isSecond ? wire::secondFill : wire::firstFill,
                  isSecond ? 256 : 64),
      "UBSAN_OPTIONS=symbolize=0"};
  for (char **variable = environ; *variable; ++variable)
    if (StringRef name = StringRef(*variable).split('=').first;
        !name.ends_with("SAN_OPTIONS") && !name.starts_with("COVPATH_"))
      variables.emplace_back(*variable);
  return variables;
}

} // namespace

Expected<std::unique_ptr<Server>> Server::start(const std::string &program,
                                                const std::string &folder,
                                                bool isSecond) {
  SmallString<128> own;
  std::error_code error = sys::fs::createUniqueDirectory(folder + "/run", own);
  std::unique_ptr<Server> server(new Server(std::string(own)));
  if (!error)
    error = server->spawn(program, isSecond);
  if (error)
    return failure("cannot start the program that runs the functions: {}",
                   error.message());
  if (!server->awaitWorker())
    return failure(
        "the program that runs the functions does not start. A static "
        "initialiser may crash, or a library of --link may be missing");
  server->memory->fill = isSecond ? wire::secondFill : wire::firstFill;
  return server;
}

std::error_code Server::spawn(const std::string &program, bool isSecond) {
  std::array<int, 2> ends{-1, -1};
  int file = memfd_create("covpath", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Fixed addresses keep a search the same from run to run, where the system
  // allows them.
  int persona = personality(0xffffffff);
  auto release = make_scope_exit([&] {
    personality(persona);
    posix_spawn_file_actions_destroy(&actions);
    close(file);
    close(ends[1]);
  });
  if (file < 0 || ftruncate(file, sizeof(Shared)) != 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return errnoAsErrorCode();
  socket = ends[0];
  void *mapped = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE,
                      MAP_SHARED, file, 0);
  if (mapped == MAP_FAILED)
    return errnoAsErrorCode();
  memory = static_cast<Shared *>(mapped);
  posix_spawn_file_actions_adddup2(&actions, ends[1], wire::socketDescriptor);
  posix_spawn_file_actions_adddup2(&actions, file, wire::memoryDescriptor);
  for (int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR,
                                     0);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  std::vector<std::string> variables = environmentFor(isSecond);
  std::vector<char *> environment(variables.size() + 1);
  for (auto [pointer, variable] : zip(environment, variables))
    pointer = variable.data();
  std::string name = "harness";
  std::array<char *, 2> arguments{name.data(), nullptr};
  if (!isSecond)
    personality(persona | ADDR_NO_RANDOMIZE);
  return {posix_spawn(&pid, program.c_str(), &actions, nullptr,
                      arguments.data(), environment.data()),
          std::generic_category()};
}

Server::~Server() {
  if (pid > 0) {
    kill(pid, SIGKILL);
    waitpid(pid, nullptr, 0);
  }
  if (memory)
    munmap(memory, sizeof(Shared));
  close(socket);
}

Server::Result Server::await(double seconds) {
  pollfd request{socket, POLLIN, 0};
  int ready = 0;
  do
    ready = poll(&request, 1, static_cast<int>(std::min(seconds, 1e6) * 1000));
  while (ready < 0 && errno == EINTR);
  if (ready == 0)
    return Result::TimedOut;
  Message message{};
  if (read(socket, &message, 1) != 1)
    return Result::Lost;
  return message == Message::Ended ? Result::Ended : Result::Done;
}

bool Server::awaitWorker() {
  if (isReady)
    return true;
  ++workers;
  isFresh = true;
  return isReady = await(startSeconds) == Result::Done;
}

Server::Result Server::command(Message message, double seconds) {
  if (!awaitWorker())
    return Result::Lost;
  // Before the function gets a chance to overwrite it.
  int worker = memory->worker;
  if (send(socket, &message, 1, MSG_NOSIGNAL) != 1)
    return Result::Lost;
  isFresh = false;
  Result result = await(seconds);
  isReady = result == Result::Done;
  if (result != Result::TimedOut)
    return result;
  kill(worker, SIGKILL);
  do
    result = await(startSeconds);
  while (result == Result::Done);
  return result == Result::Ended ? Result::TimedOut : Result::Lost;
}

void Server::refresh() {
  if (isReady && !isFresh)
    command(Message::Quit, startSeconds);
  std::error_code error;
  for (sys::fs::directory_iterator entry(folder, error, false), end;
       !error && entry != end; entry.increment(error))
    if (entry->type() == sys::fs::file_type::directory_file
            ? sys::fs::remove_directories(entry->path())
            : sys::fs::remove(entry->path()))
      break;
}

} // namespace covpath::harness
