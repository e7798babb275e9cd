// Builds and runs a file of tests as its user will.

#include "testgen/emit/Trial.h"

#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr double buildSeconds = 600;

/// Makes a folder that looks like the destination's, with `text` as its file.
Expected<std::string> stage(const Destination &destination,
                            const std::string &text, const std::string &top) {
  namespace fs = std::filesystem;
  std::string folder = top + destination.folder.string();
  std::error_code error = makeStandIn(destination.folder, top), ignored;
  if (!error)
    error = writeFile(folder + "/" + destination.name, text);
  if (error)
    return failure("cannot write in {}: {}", folder, error.message());
  for (fs::directory_iterator entry(destination.folder, ignored), end;
       entry != end; entry.increment(ignored))
    if (!destination.isProduct(entry->path().filename().string()))
      fs::create_symlink(entry->path(), folder / entry->path().filename(),
                         ignored);
  return folder;
}

/// Makes the folder that the program starts in. It has copies of the small
/// files beside the tests, for a function that reads one. Links would let it
/// write.
std::string stageRun(const Destination &destination,
                     const std::string &folder) {
  namespace fs = std::filesystem;
  constexpr uintmax_t mostBytes = 1 << 18;
  std::error_code ignored;
  fs::create_directory(folder, ignored);
  for (fs::directory_iterator entry(destination.folder, ignored), end;
       entry != end; entry.increment(ignored))
    if (entry->is_directory(ignored))
      fs::create_directory(folder / entry->path().filename(), ignored);
    else if (entry->is_regular_file(ignored) &&
             entry->file_size(ignored) <= mostBytes)
      fs::copy_file(entry->path(), folder / entry->path().filename(), ignored);
  return folder;
}

/// Says why a build has failed, by its first error.
Trial failedBuild(const process::Completion &build) {
  for (StringRef line : split(build.output, '\n')) {
    if (size_t at = line.find("undefined ");
        at != StringRef::npos &&
        (line.contains("undefined reference") || line.contains("symbol: ")))
      return {Trial::Unlinked, line.substr(at).str()};
    if (size_t at = line.find("multiple definition"); at != StringRef::npos)
      return {Trial::Uncompiled, line.substr(at).split(';').first.str()};
    if (line.contains("cannot find -lgtest") ||
        (line.contains("fatal error: ") &&
         line.split("fatal error: ").second.contains("gtest/gtest.h")))
      return {Trial::LacksFramework, line.str()};
    if (line.contains("error: ") || line.contains("cannot find ") ||
        line.ends_with("not found"))
      return {Trial::Uncompiled, line.str()};
  }
  return {Trial::Uncompiled, "the compiler ends with " + build.text()};
}

} // namespace

format::Launch BuiltFile::shell(const std::string &line,
                                const std::string &directory) const {
  return {{"/bin/sh", "-c", line},
          directory,
          {"LC_ALL=C", "COVPATH_DIR=" + scratch.path("data"), "GTEST_BRIEF",
           "GTEST_COLOR", "GTEST_FILTER", "GTEST_OUTPUT", "GTEST_TOTAL_SHARDS",
           "GTEST_SHARD_INDEX"}};
}

Expected<BuiltFile> BuiltFile::build(const Destination &destination,
                                     const std::string &text,
                                     StringRef command) {
  Outline outline(text),
      steps = command.empty() ? outline : Outline("//   " + command.str());
  BuiltFile file(COVPATH_TRY(process::ScratchFolder::create()));
  std::string folder =
      COVPATH_TRY(stage(destination, text, file.scratch.path("top")));
  process::Completion build =
      COVPATH_TRY(process::run(file.shell(steps.build, folder), buildSeconds));
  file.trial = build.succeeded() ? Trial() : failedBuild(build);
  file.trial.errors = outline.errorsIn(build.output, destination.name);
  file.trial.buildLog = build.output;
  file.start = fmt::format("exec {}/{}", shellWord(folder), steps.run);
  file.runFolder = stageRun(destination, file.scratch.path("run"));
  return file;
}

Expected<process::Completion>
BuiltFile::run(const process::Confinement &confinement, double seconds,
               StringRef arguments) const {
  return process::run(
      confinement.apply(shell(start + " " + arguments.str(), runFolder),
                        scratch.path("")),
      seconds);
}

Expected<Trial> tryFile(const Destination &destination,
                        const process::Confinement &confinement,
                        const std::string &text, double seconds,
                        StringRef command) {
  BuiltFile file = COVPATH_TRY(BuiltFile::build(destination, text, command));
  Trial trial = std::move(file.trial);
  if (trial.result != Trial::Finished)
    return trial;
  process::Completion run = COVPATH_TRY(file.run(confinement, seconds));
  trial.runLog = run.output;
  RowComplaints wrongRows = Outline(text).wrongRowsIn(run.output);
  if (run.kind == process::Termination::Exited &&
      run.code == (wrongRows.empty() ? 0 : 1)) {
    trial.wrongRows = std::move(wrongRows);
  } else {
    trial.result = Trial::Crashed;
    trial.complaint = "the program ends with " + run.text();
  }
  return trial;
}

} // namespace covpath::testgen
