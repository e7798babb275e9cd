// One running program.

#include "testgen/execute/Server.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using covpath::format::harness::Message;
using covpath::format::harness::Shared;
namespace wire = covpath::format::harness;

namespace covpath::testgen {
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
        name.ends_with("SAN_OPTIONS") || name.starts_with("COVPATH_"))
      variables.emplace(variables.begin(), name);
  return variables;
}

} // namespace

Expected<std::unique_ptr<Server>> Server::start(const std::string &program,
                                                const Settings &settings,
                                                bool isSecond) {
  SmallString<128> own;
  std::error_code problem =
      sys::fs::createUniqueDirectory(settings.folder + "/run", own);
  std::unique_ptr<Server> server(new Server(std::string(own)));
  if (Error error = problem ? errorCodeToError(problem)
                            : server->spawn(program, settings, isSecond))
    return failure("cannot start the program that runs the functions: {}",
                   toString(std::move(error)));
  if (!server->awaitWorker())
    return failure(
        "the program that runs the functions does not start. A static "
        "initialiser may crash, or a library of --link may be missing");
  server->memory->fill = isSecond ? wire::secondFill : wire::firstFill;
  return server;
}

Error Server::spawn(const std::string &program, const Settings &settings,
                    bool isSecond) {
  callSeconds = settings.seconds;
  std::string start = folder;
  if (!settings.mayWriteWhereItStarts) {
    start = settings.folder + "/empty";
    COVPATH_TRY(errorCodeToError(sys::fs::create_directory(start)));
  }
  std::array<int, 2> ends{-1, -1};
  int file = memfd_create("covpath", MFD_CLOEXEC);
  auto release = make_scope_exit([&] {
    close(file);
    close(ends[1]);
  });
  if (file < 0 || ftruncate(file, sizeof(Shared)) != 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return errorCodeToError(errnoAsErrorCode());
  socket = ends[0];
  void *mapped = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE,
                      MAP_SHARED, file, 0);
  if (mapped == MAP_FAILED)
    return errorCodeToError(errnoAsErrorCode());
  memory = static_cast<Shared *>(mapped);
  // Fixed addresses keep a search the same from run to run.
  process::SpawnOptions options{
      .descriptors = {{ends[1], wire::socketDescriptor},
                      {file, wire::memoryDescriptor}},
      .fixesAddresses = !isSecond};
  append_range(options.descriptors, settings.descriptors);
  child.emplace(COVPATH_TRY(process::Child::start(
      settings.confinement.apply({{program}, start, environmentFor(isSecond)},
                                 folder),
      options)));
  return Error::success();
}

Server::~Server() {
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

std::string Server::failureText(Result result) const {
  const wire::Reply &reply = memory->reply;
  std::string detail = textIn(reply.detail);
  if (reply.stop == wire::Stop::Assertion)
    return fmt::format("the assertion `{}` fails", detail);
  if (reply.stop == wire::Stop::Blocked)
    return fmt::format(
        "{} reaches for a file, the network or another process",
        detail.empty() ? "it" : "its call of `" + demangle(detail) + "`");
  if (reply.stop == wire::Stop::Fault) {
    if (is_contained({"out-of-memory", "allocation-size-too-big"}, detail))
      return fmt::format("it takes more than {} MB of memory",
                         wire::maxHeapBytes >> 20);
    return reply.faultAddress == 0 ? detail : "ASan reports " + detail;
  }
  if (reply.stop == wire::Stop::TooLong || result == Result::TimedOut)
    return fmt::format("it does not return within {} s", callSeconds);
  if (result != Result::Ended)
    return "it ends the process that runs it";
  if (WIFEXITED(memory->status))
    return fmt::format("it ends the program, with exit code {}",
                       WEXITSTATUS(memory->status));
  return fmt::format("it crashes with signal {} ({})", WTERMSIG(memory->status),
                     strsignal(WTERMSIG(memory->status)));
}

std::string textIn(const char (&field)[256]) {
  return {field, strnlen(field, sizeof(field))};
}

std::string typeNamed(StringRef mangled) {
  std::string name = demangle("_ZTS" + mangled.ltrim('*').str());
  StringRef rest = name;
  return rest.consume_front("typeinfo name for ") ? rest.str() : "unknown";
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

} // namespace covpath::testgen
