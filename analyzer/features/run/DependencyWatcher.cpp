// Notes which files each test uses.

#include "run/DependencyWatcher.h"

#include "format/SystemPaths.h"
#include "process/Child.h"
#include "process/Emulator.h"
#include "run/Answers.h"
#include "store/Binaries.h"
#include "store/Dependencies.h"
#include "support/DebugLog.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;

namespace covpath::run {
namespace {

/// A folder as near the top as `/home/me` holds far more than one project.
constexpr size_t leastDepth = 3;

bool isSystemFile(StringRef path) {
  return format::isSystemPath(path) ||
         any_of(std::array{"/bin/", "/usr/bin/", "/dev/", "/proc/", "/sys/"},
                [&](StringRef folder) { return path.starts_with(folder); });
}

} // namespace

std::vector<std::string> pathsNamedBy(const format::Launch &launch) {
  SmallVector<StringRef> words{launch.input};
  format::Texts arguments = process::emulatorOf(launch);
  append_range(arguments, drop_begin(launch.arguments));
  for (StringRef argument : arguments) {
    words.push_back(argument);
    SplitString(argument, words, " \t<>|;&='\"()");
  }
  std::vector<std::string> paths;
  for (StringRef word : words)
    paths.push_back(std::filesystem::path(launch.directory) / word.str());
  return paths;
}

std::vector<std::string> sharedLibrariesOf(const std::string &program,
                                           format::Launch launch) {
  launch.arguments = {"ldd", program};
  launch.input.clear();
  std::vector<std::string> found;
  if (auto listing = valueOrLog(process::run(launch)))
    for (StringRef line : split(listing->output, '\n'))
      if (StringRef path = line.split(" => ").second.rsplit(" (0x").first;
          !path.empty() && path != "not found")
        found.push_back(std::filesystem::path(launch.directory) / path.str());
  return found;
}

DependencyWatcher::DependencyWatcher(ArrayRef<format::Job> jobs,
                                     std::set<std::string> folders,
                                     const std::string &dataFolder) {
  std::set<std::string> programs;
  for (const format::Job &job : jobs) {
    folders.insert(job.launch.directory);
    for (const std::string &file : filesOf(job))
      if (!isSystemFile(file))
        programs.insert(file);
  }
  for (const std::string &program : programs)
    if (store::isLinked(program))
      addSourceFolders(absolutePath(program), folders);
  watcher.emplace(folders, [&](StringRef folder) {
    return folder == dataFolder || folder.ends_with("/CMakeFiles") ||
           folder.ends_with(format::defaultFolder);
  });
}

/// Tests often find their data through a path that was compiled in.
void DependencyWatcher::addSourceFolders(const std::string &program,
                                         std::set<std::string> &folders) {
  std::vector<std::string> sources;
  consumeError(store::readEmbeddedMaps(
      program, [&](const store::EmbeddedMap &found) -> Error {
        if (seenMaps.insert(found.id).second)
          if (std::optional<store::Map> map = COVPATH_TRY(found.read());
              map && !isSystemFile(map->source()))
            sources.push_back(map->source());
        return Error::success();
      }));
  if (sources.empty())
    return;
  folders.emplace(sys::path::parent_path(program));
  StringRef common = sources.front();
  for (StringRef source : sources) {
    folders.emplace(sys::path::parent_path(source));
    while (!common.empty() && !source.starts_with(common.str() + "/"))
      common = sys::path::parent_path(common);
  }
  if (common.count('/') >= leastDepth)
    folders.emplace(common);
}

/// Those that are known without watching, wherever they lie.
std::vector<std::string> DependencyWatcher::filesOf(const format::Job &job) {
  std::vector<std::string> files = pathsNamedBy(job.launch);
  for (const auto &launch : {job.launch, process::withEmulator(job.launch)})
    if (auto program = valueOrLog(process::findProgram(launch)))
      files.push_back(std::filesystem::path(launch.directory) / *program);
  if (std::optional<Answer> answer = answerOf(job))
    files.push_back(answer->output);
  append_range(files, job.expectation.requiredFiles);
  std::erase_if(files, [](const std::string &path) {
    return !sys::fs::is_regular_file(path);
  });
  for (const std::string &file : std::vector(files)) {
    if (!sys::fs::can_execute(file))
      continue;
    format::Texts key{file};
    copy_if(job.launch.environment, std::back_inserter(key),
            [](StringRef setting) { return setting.starts_with("LD_"); });
    auto [known, isNew] = libraries.try_emplace(key);
    if (isNew && store::isLinked(file))
      known->second = sharedLibrariesOf(file, job.launch);
    append_range(files, known->second);
  }
  return files;
}

uint32_t DependencyWatcher::indexOf(const std::string &path) {
  SmallString<256> plain(path);
  sys::path::remove_dots(plain);
  auto [entry, isNew] = indexes.try_emplace(plain, list.files.size());
  if (isNew)
    list.files.push_back({std::string(plain)});
  return entry->second;
}

void DependencyWatcher::start(uint64_t run) {
  poll();
  starts[run] = Clock::now();
}

void DependencyWatcher::finish(const format::Run &run) {
  std::set<uint32_t> reads, writes;
  for (const auto &use : watcher->usesSince(starts.extract(run.id).mapped()))
    (use.isWrite ? writes : reads).insert(indexOf(use.path));
  for (const std::string &path : filesOf(run.job))
    reads.insert(indexOf(path));
  // What it has made itself, it does not depend on.
  std::erase_if(reads, [&](uint32_t file) { return writes.contains(file); });
  list.entries.push_back({run.id, std::vector(reads.begin(), reads.end()),
                          std::vector(writes.begin(), writes.end())});
}

format::Dependencies DependencyWatcher::result() && {
  list.isComplete = watcher->hasSeenAll();
  parallelForEach(list.files, [&](format::Dependencies::File &file) {
    file.isOutput = watcher->wasWritten(absolutePath(file.path));
    if (!file.isOutput)
      file = store::describeFile(file.path);
  });
  return std::move(list);
}

} // namespace covpath::run
