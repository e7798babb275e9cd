// Turns a launch into a process. LLVM's own functions for this know neither
// process groups nor working directories.

#include "process/Spawn.h"

#include "process/Emulator.h"
#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <fcntl.h>
#include <filesystem>
#include <map>
#include <spawn.h>
#include <sys/personality.h>
#include <unistd.h>

using namespace llvm;

namespace covpath::process {
namespace {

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

void addFiles(posix_spawn_file_actions_t &actions, const format::Launch &launch,
              const SpawnOptions &options) {
  constexpr int writing = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
  auto open = [&](int descriptor, const std::string &path, int flags) {
    posix_spawn_file_actions_addopen(&actions, descriptor, path.c_str(), flags,
                                     0666);
  };
  open(STDIN_FILENO, launch.input.empty() ? "/dev/null" : launch.input,
       O_RDONLY);
  for (auto [from, to] : options.descriptors)
    posix_spawn_file_actions_adddup2(&actions, from, to);
  open(STDOUT_FILENO, options.output, writing);
  if (options.errors.empty())
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  else
    open(STDERR_FILENO, options.errors, writing);
  if (!launch.directory.empty())
    posix_spawn_file_actions_addchdir_np(&actions, launch.directory.c_str());
}

} // namespace

Expected<pid_t> spawn(const format::Launch &given,
                      const SpawnOptions &options) {
  const format::Launch launch = withEmulator(given);
  std::string program = COVPATH_TRY(findProgram(launch));
  if (!launch.input.empty() && access(launch.input.c_str(), R_OK) != 0)
    return failure("cannot read {}: {}", launch.input, strerror(errno));

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  int persona = personality(0xffffffff);
  auto release = make_scope_exit([&] {
    if (options.fixesAddresses)
      personality(persona);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  });
  addFiles(actions, launch, options);
  if (options.leadsGroup)
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  if (options.fixesAddresses)
    personality(persona | ADDR_NO_RANDOMIZE);

  pid_t pid = 0;
  format::Texts arguments = launch.arguments,
                environment = environmentOf(launch);
  auto attempt = [&](const char *file) {
    return posix_spawn(&pid, file, &actions, &attributes,
                       pointersTo(arguments).data(),
                       pointersTo(environment).data());
  };
  int error = attempt(program.c_str());
  // Like a shell, take a text file with no `#!` line for a script.
  if (error == ENOEXEC && !StringRef(contentsOf(program)).contains('\0')) {
    arguments.front() = program;
    arguments.insert(arguments.begin(), "sh");
    error = attempt("/bin/sh");
  }
  if (const cpu::Processor *other =
          error == ENOEXEC ? foreignProcessorOf(program) : nullptr)
    return failure("cannot start {0}: it is built for {1}. Put an emulator "
                   "such as qemu-{1} in front of it, or set "
                   "CMAKE_CROSSCOMPILING_EMULATOR",
                   launch.arguments.front(), other->name);
  if (error != 0)
    return failure("cannot start {}: {}", launch.arguments.front(),
                   strerror(error));
  return pid;
}

Expected<std::string> findProgram(const format::Launch &launch) {
  if (!launch.directory.empty() && !sys::fs::is_directory(launch.directory))
    return failure("its directory, {}, does not exist", launch.directory);
  const std::string &name = launch.arguments.front();
  if (name.empty())
    return failure("its program is missing. Build it first");
  std::filesystem::path directory = launch.directory;
  // An emulator does not search the PATH.
  if (StringRef(name).contains('/') || !emulatorOf(launch).empty()) {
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

} // namespace covpath::process
