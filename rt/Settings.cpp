// What a process records and where: its variables, names and ancestors.

#include "Settings.h"

#include "ForkServer.h"
#include "Mutants.h"
#include "Skips.h"
#include "System.h"
#include "format/Abi.h"
#include "format/ForkServer.h"
#include "format/Tether.h"

#include <cerrno>
#include <csignal>
#include <span>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

namespace covpath::rt {
namespace {

/// Scratch space, kept off what may be a small stack.
std::array<char, PATH_MAX> scratch;

/// What `covpath run` set, if the environment has lost it. Zeros follow.
std::array<char, sizeof(TestName) + size_t{4} * PATH_MAX> recovered;

const char *valueIn(const char *entry, const char *name) {
  const char *rest = after(entry, name);
  return rest && *rest == '=' ? rest + 1 : nullptr;
}

/// An empty variable counts as unset.
const char *variable(const char *name) {
  for (char **entry = environ; entry && *entry; ++entry)
    if (const char *value = valueIn(*entry, name))
      return *value ? value : nullptr;
  for (const char *entry = recovered.data(); *entry; ++entry) {
    if (const char *value = valueIn(entry, name))
      return value;
    while (*entry)
      ++entry;
  }
  return nullptr;
}

/// 0 if the variable is unset.
uint64_t numberIn(const char *name) {
  uint64_t number = 0;
  for (const char *digit = variable(name); digit && *digit; ++digit)
    number = number * 10 + (*digit - '0');
  return number;
}

void readTether() {
  rlimit limit{};
  systemCall(SYS_getrlimit, RLIMIT_LOCKS, &limit);
  auto tether = format::Tether::from(limit.rlim_cur);
  if (!tether.isValid())
    return;
  Text<64> path;
  (path.truncate(0) << "/proc/").decimal(tether.process) << "/fd/";
  (path.decimal(tether.folder) << "/").decimal(tether.file);
  size_t size =
      File(path.data(), O_RDONLY).read(recovered.data(), recovered.size() - 2);
  recovered[size] = recovered[size + 1] = 0;
}

void recoverVariables() {
  readTether();
  if (uint64_t socket = numberIn(format::serverVariable)) {
    serveForks(static_cast<long>(socket));
    readTether();
  }
}

const char *executablePath() {
  long size = systemCall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe",
                         scratch.data(), scratch.size() - 1);
  if (size <= 0)
    return program_invocation_name;
  scratch[size] = 0;
  return scratch.data();
}

const char *baseName(const char *path) {
  const char *name = path;
  for (; *path; ++path)
    if (*path == '/')
      name = path + 1;
  return name;
}

/// Autoconf, CMake and Meson run such programs to try the compiler.
bool isConfigureProbe(const char *path) {
  const char *name = baseName(path);
  if (equal(name, "conftest") || after(name, "cmTC_"))
    return true;
  for (; path != name; ++path)
    if (after(path, "/meson-private/"))
      return true;
  return false;
}

/// CMake starts a test program with one of these to discover its tests.
bool listsTests(const TestName &commandLine) {
  for (const char *rest = commandLine.data(); *rest; ++rest)
    if (after(rest, " --gtest_list_tests") ||
        after(rest, " --list-test-names-only") ||
        after(rest, " --list-tests --verbosity") ||
        after(rest, " --list-tests --reporter") ||
        after(rest, " --list-reporters") || after(rest, " --list-test-cases"))
      return true;
  return false;
}

bool needsQuotes(const char *begin, const char *end) {
  for (const char *letter = begin; letter != end; ++letter)
    if (static_cast<unsigned char>(*letter) <= ' ' || *letter == '\'')
      return true;
  return begin == end;
}

void addArgument(TestName &name, const char *begin, const char *end) {
  const char *quote = needsQuotes(begin, end) ? "'" : "";
  name << (name.size() != 0 ? " " : "") << quote;
  for (; begin != end; ++begin) {
    if (*begin == '\'')
      name << "'\\'";
    name << *begin;
  }
  name << quote;
}

/// A very long command line is cut, and a hash of the rest keeps it distinct.
void addCommandLine(TestName &name) {
  File file("/proc/self/cmdline", O_RDONLY);
  const char *end = scratch.data() + file.read(scratch.data(), scratch.size());
  for (const char *begin = scratch.data(); begin < end;) {
    const char *stop = begin;
    while (stop != end && *stop)
      ++stop;
    addArgument(name, begin, stop);
    begin = stop + 1;
  }
  uint64_t rest = 0;
  while (size_t size = file.read(scratch.data(), scratch.size()))
    for (size_t i = 0; i < size; ++i)
      rest = format::mix(rest + 1, static_cast<unsigned char>(scratch[i]));
  if (rest != 0)
    (name << "...").hex(rest);
  if (name.size() == 0)
    name << program_invocation_name;
}

/// Returns a field of /proc/PID/stat, numbered as in proc(5).
uint64_t statField(size_t size, unsigned field) {
  // Field 2 is in parentheses and may hold anything.
  size_t at = size;
  while (at > 0 && scratch[at - 1] != ')')
    --at;
  for (unsigned current = 2; at < size && current < field; ++at)
    current += scratch[at] == ' ' ? 1 : 0;
  uint64_t value = 0;
  for (; at < size && scratch[at] != ' '; ++at)
    value = value * 10 + (scratch[at] - '0');
  return value;
}

/// Lets the analyzer tell a test's child process from another program that was
/// given the same test name.
void readLineage(std::span<uint64_t> lineage) {
  constexpr unsigned parentField = 4, startTimeField = 22;
  uint64_t process = systemCall(SYS_getpid);
  for (uint64_t &identity : lineage) {
    Text<32> path;
    (path.truncate(0) << "/proc/").decimal(process) << "/stat";
    size_t size =
        File(path.data(), O_RDONLY).read(scratch.data(), scratch.size());
    if (size == 0)
      return;
    identity =
        format::mix(format::mix(0, process), statField(size, startTimeField));
    process = statField(size, parentField);
  }
}

void readFolder(Path &folder) {
  const char *given = variable("COVPATH_DIR");
  if (!given)
    given = format::defaultFolder;
  if (*given != '/' &&
      systemCall(SYS_getcwd, scratch.data(), scratch.size()) > 0)
    folder << scratch.data() << '/';
  folder << given;
}

void readRunSettings(Settings &settings) {
  settings.run = numberIn(abi::runVariable);
  if (const char *globs = variable(abi::testFunctionsVariable))
    settings.testFunctions << globs;
  if (const char *globs = variable(abi::testCallersVariable))
    settings.testCallers << globs;
}

const char *describe(int error) {
  switch (error) {
  case EACCES:
  case EPERM:
    return "permission denied";
  case EDQUOT:
    return "disk quota exceeded";
  case EFBIG:
    return "file size limit exceeded";
  case EMFILE:
  case ENFILE:
    return "too many open files";
  case ENAMETOOLONG:
    return "path too long";
  case ENOENT:
    return "no such folder";
  case ENOMEM:
    return "out of memory";
  case ENOSPC:
    return "no space left on device";
  case ENOTDIR:
    return "not a folder";
  case EROFS:
    return "read-only file system";
  default:
    return nullptr;
  }
}

} // namespace

void warn(const char *first, const char *second, const char *third, int error) {
  static Text<size_t{2} * PATH_MAX> line;
  line.truncate(0) << "covpath: warning: " << first << second;
  if (const char *cause = describe(error))
    line << ": " << cause;
  else if (error != 0)
    (line << ": error ").decimal(error);
  line << third << '\n';
  // A full file or a closed pipe must not end the host.
  SignalBlock signals;
  long result = systemCall(SYS_write, STDERR_FILENO, line.data(), line.size());
  if (result == -EFBIG || result == -EPIPE) {
    uint64_t raised = uint64_t{1}
                      << ((result == -EFBIG ? SIGXFSZ : SIGPIPE) - 1);
    timespec noWait{};
    systemCall(SYS_rt_sigtimedwait, &raised, 0, &noWait, sizeof(raised));
  }
}

bool readSettings(Settings &settings) {
  // Even the default folder is under the control of whoever starts the program.
  if (getauxval(AT_SECURE) != 0) {
    warn("a program with raised privileges records nothing");
    return false;
  }
  const char *executable = executablePath();
  if (isConfigureProbe(executable))
    return false;
  settings.program << baseName(executable);
  if (!variable("COVPATH_DIR"))
    recoverVariables();
  readFolder(settings.folder);
  if (const char *order = variable("COVPATH_ORDER")) {
    settings.fullOrder = equal(order, "full");
    if (!settings.fullOrder)
      warn("ignoring COVPATH_ORDER=", order, "; its only value is 'full'");
  }
  readRunSettings(settings);
  startMutating(variable(abi::trialVariable), variable(abi::mutantVariable));
  if (const char *list = variable(abi::skipVariable))
    readSkipList(list, settings);
  const char *test = variable("COVPATH_TEST");
  if (test)
    settings.test << test;
  else
    addCommandLine(settings.test);
  if (!test && listsTests(settings.test))
    return false;
  bool mayInherit = test && settings.run == 0;
  readLineage(
      {settings.lineage.data(), mayInherit ? settings.lineage.size() : 1});
  return true;
}

} // namespace covpath::rt
