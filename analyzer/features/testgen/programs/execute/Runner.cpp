// Runs a whole program on one input, each time in a new process.

#include "testgen/programs/execute/Runner.h"

#include "support/DebugLog.h"
#include "support/Paths.h"
#include "testgen/data/Budget.h"

#include "llvm/Support/FileSystem.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

/// In about microseconds.
constexpr uint64_t bareWork = 350, checkedWork = 3000, outsideWork = 2500,
                   stepsPerWork = 60;
constexpr size_t maxOutputBytes = 1 << 20;

Finding faultOf(Observation::Kind kind, std::string what) {
  return {{kind, std::move(what)}};
}

} // namespace

MemoryFile::MemoryFile() : descriptor(memfd_create("covpath", MFD_CLOEXEC)) {}
MemoryFile::~MemoryFile() { close(descriptor); }

void MemoryFile::assign(StringRef bytes) const {
  bool isWritten =
      pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes) &&
      ftruncate(descriptor, bytes.size()) == 0 &&
      lseek(descriptor, 0, SEEK_SET) == 0;
  COVPATH_ASSERT(isWritten, "a file in memory must be writable");
}

std::optional<std::string> MemoryFile::contents(size_t most) const {
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || std::cmp_greater(status.st_size, most))
    return std::nullopt;
  std::string bytes(status.st_size, 0);
  bytes.resize(
      std::max<ssize_t>(0, pread(descriptor, bytes.data(), bytes.size(), 0)));
  return bytes;
}

Expected<Runner> Runner::start(const Builds &builds, const Build &build,
                               bool isSecond) {
  Runner runner(builds, build, isSecond);
  COVPATH_TRY(runner.startServer());
  return runner;
}

Error Runner::startServer() {
  Server::Settings settings = builds->settings;
  settings.descriptors = {{in.descriptor, wire::inputDescriptor},
                          {out.descriptor, wire::outputDescriptor}};
  return Server::start(build->path, settings, isSecond).moveInto(server);
}

ArrayRef<wire::Visit> Runner::visits() const {
  const wire::Shared &shared = server->shared();
  return ArrayRef(shared.visits).take_front(shared.reply.visitCount);
}

ArrayRef<wire::Read> Runner::reads() const {
  const wire::ProgramMemory &memory = server->shared().program;
  return ArrayRef(memory.reads).take_front(memory.reply.readCount);
}

std::vector<wire::OperandPair> Runner::operands() const {
  const wire::ProgramMemory &memory = server->shared().program;
  std::vector<wire::OperandPair> pairs =
      ArrayRef(memory.operandPairs).take_front(memory.reply.operandPairCount);
  std::erase_if(pairs, [&](const wire::OperandPair &pair) {
    return pair.compare >= builds->compares.size();
  });
  return pairs;
}

ArrayRef<uint8_t> Runner::relations() const {
  return ArrayRef(server->shared().program.relations)
      .take_front(builds->compares.size());
}

bool Runner::setArguments(const Input &input) {
  wire::ProgramMemory &memory = server->shared().program;
  std::string bytes;
  for (const std::string &word :
       concat<const std::string>(builds->commonArguments, input.arguments)) {
    bytes += word.c_str();
    bytes += '\0';
    ++memory.request.argumentCount;
  }
  if (bytes.size() >= wire::argumentBytes)
    return false;
  copy(bytes, memory.arguments);
  return true;
}

Outcome Runner::run(const Input &input, const RunOptions &options) {
  wire::Shared &shared = server->shared();
  clearRun(shared);
  shared.request = {.isTracing = options.isTracing,
                    .maxSteps = options.maxSteps,
                    .featureMask = builds->featureMask};
  shared.sequence.request = {.mutant = options.mutant};
  shared.program.request = {.nudge = options.nudge};
  shared.program.reply = {};
  std::fill_n(shared.program.relations, builds->compares.size(), 0);
  if (!setArguments(input))
    return {{}, faultOf(Observation::Unusable, "its arguments are too long")};
  in.assign(input.text);
  out.assign("");
  double seconds = builds->settings.seconds;
  Server::Result result = server->command(wire::Message::Program, seconds);
  work += (isSecond ? checkedWork : bareWork) +
          std::min(steps(), options.maxSteps) / stepsPerWork;
  if (result == Server::Result::TimedOut)
    work += workOf(seconds);
  if (result == Server::Result::Ended &&
      shared.reply.stop == wire::Stop::None && WIFEXITED(shared.status)) {
    if (std::optional<std::string> text = out.contents(maxOutputBytes))
      return {{std::move(*text),
               static_cast<uint32_t>(WEXITSTATUS(shared.status))}};
    return {{}, faultOf(Observation::Unusable, "it prints more than 1 MB")};
  }
  bool isSlow = shared.reply.stop == wire::Stop::TooLong ||
                result == Server::Result::TimedOut;
  Finding fault = faultOf(
      isSlow                                       ? Observation::TooLong
      : shared.reply.stop == wire::Stop::Blocked   ? Observation::Unusable
      : shared.reply.stop == wire::Stop::Assertion ? Observation::Illegal
                                                   : Observation::Fault,
      server->failureText(result));
  Hooks::Place place = build->hooks.placeOfFault(shared);
  fault.file = place.file;
  fault.line = place.line;
  if (result == Server::Result::Lost)
    if (Error error = startServer())
      logFailure(toString(std::move(error)));
  return {{}, fault};
}

Outside::Outside(const Builds &builds, const std::string &name)
    : builds(builds), folder(builds.settings.folder + "/" + name),
      inputFile(folder + ".in") {
  if (std::error_code error = sys::fs::create_directories(folder + "/work"))
    logFailure(error.message());
}

Expected<Outcome> Outside::run(ArrayRef<std::string> command,
                               const Input &input) {
  if (std::error_code error = writeFile(inputFile, input.text))
    return failure("cannot write {}: {}", inputFile, error.message());
  work += outsideWork;
  format::Launch launch{command,
                        folder + "/work",
                        {"COVPATH_DIR=" + folder + "/data"},
                        inputFile};
  append_range(launch.arguments, input.arguments);
  process::Completion run = COVPATH_TRY(
      process::run(builds.settings.confinement.apply(launch, folder),
                   builds.settings.seconds,
                   /*keepsErrorsApart=*/true));
  if (run.kind == process::Termination::TimedOut)
    work += workOf(builds.settings.seconds);
  Outcome outcome{{std::move(run.output), static_cast<uint32_t>(run.code)}};
  if (run.kind != process::Termination::Exited)
    outcome.fault = faultOf(Observation::Fault, run.text());
  return outcome;
}

} // namespace covpath::testgen::programs
