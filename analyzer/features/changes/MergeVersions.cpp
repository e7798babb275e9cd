// Checks out and builds the four versions of a merge.

#include "changes/MergeVersions.h"

#include "process/Child.h"
#include "source/Language.h"
#include "support/DebugLog.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "vcs/Checkout.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace covpath::versions;

namespace covpath::changes {
namespace {

constexpr size_t shownBuildLines = 20;

Expected<std::vector<std::string>> linesOf(StringRef top,
                                           ArrayRef<StringRef> words) {
  std::string text = COVPATH_TRY(vcs::git(top, words));
  SmallVector<StringRef> lines;
  StringRef(text).split(lines, '\n', -1, /*KeepEmpty=*/false);
  return std::vector<std::string>(lines.begin(), lines.end());
}

Error resolve(const MergeRequest &request, StringRef top, Versions &versions,
              Notes &notes) {
  auto name = [&](Role role, const std::string &revision) -> Error {
    versions[role].revision = revision;
    if (Error error =
            vcs::commitOf(top, revision).moveInto(versions[role].commit))
      return failure("{}: {}", revision, toString(std::move(error)));
    return Error::success();
  };
  const std::string &first = request.revisions.front();
  bool isOne = request.revisions.size() == 1;
  if (isOne || !request.merged.empty())
    COVPATH_TRY(name(Merged, isOne ? first : request.merged));
  if (isOne) {
    size_t parents =
        COVPATH_TRY(linesOf(top, {"rev-parse", versions[Merged].commit + "^@"}))
            .size();
    if (parents != 2)
      return failure("{} has {}. Name a merge of two commits, or the two sides",
                     first, counted(parents, "parent"));
  }
  COVPATH_TRY(name(Left, isOne ? first + "^1" : first));
  COVPATH_TRY(name(Right, isOne ? first + "^2" : request.revisions.back()));
  auto bases = expectedToOptional(
      linesOf(top, {"merge-base", "--all", versions[Left].commit,
                    versions[Right].commit}));
  if (!bases || bases->empty())
    return failure("{} and {} have no commit in common. If the clone is "
                   "shallow, fetch more of it",
                   versions[Left].revision, versions[Right].revision);
  versions[Base].commit = bases->front();
  versions[Base].revision = bases->front().substr(0, 10);
  if (bases->size() > 1)
    notes.push_back(fmt::format("warning: the sides have {} bases, of which {} "
                                "is taken. What they share "
                                "from the others counts as changed by both",
                                bases->size(), versions[Base].revision));
  return Error::success();
}

Error checkOutAll(StringRef top, Versions &versions) {
  for (Version &version : versions)
    COVPATH_TRY(vcs::checkOut(
        top, version.commit.empty() ? versions[Left].commit : version.commit,
        version.folder));
  if (!versions[Merged].commit.empty())
    return Error::success();
  std::vector<std::string> conflicts = COVPATH_TRY(
      vcs::mergeInto(versions[Merged].folder, versions[Right].commit));
  if (conflicts.empty())
    return Error::success();
  return failure("git cannot merge {} and {}: they conflict in {}. Resolve "
                 "that, commit, and name the "
                 "commit with --merged",
                 versions[Left].revision, versions[Right].revision,
                 shortList(conflicts, 5));
}

Error readEdits(const std::string &base, Version &side) {
  vcs::GitDiff diff = COVPATH_TRY(vcs::GitDiff::open(side.folder, base));
  for (const std::string &path : diff.changedFiles())
    for (const vcs::Hunk &hunk : COVPATH_TRY(diff.hunksOf(path)))
      side.edits[path].push_back(hunk.added);
  side.story =
      COVPATH_TRY(vcs::git(side.folder, {"log", "--format=%B", "--max-count=10",
                                         base + "..HEAD"})) +
      COVPATH_TRY(vcs::git(side.folder, {
                                            "diff",
                                            "--no-color",
                                            "--no-ext-diff",
                                            "--no-textconv",
                                            base,
                                            "HEAD",
                                            "--",
                                        }));
  return Error::success();
}

format::Launch buildLaunch(const MergeRequest &request, const Version &version,
                           StringRef top) {
  format::Launch launch{{"/bin/sh", "-c", request.build}, version.folder};
  // The command runs where it would in the work tree.
  launch.directory += absolutePath(".").substr(top.size());
  auto given = [](const char *name) {
    return sys::Process::GetEnv(name).value_or("");
  };
  // Neither the folder nor the time of a build may make the versions differ.
  for (const char *name : {"CFLAGS", "CXXFLAGS"})
    launch.environment.push_back(
        fmt::format("{}={} {} {}", name, given(name), request.flags,
                    shellWord("-fmacro-prefix-map=" + version.folder + "=.")));
  launch.environment.emplace_back("SOURCE_DATE_EPOCH=0");
  launch.environment.push_back("COVPATH_DIR=" + version.folder + ".data");
  if (given("CC").empty())
    launch.environment.push_back("CC=" + request.compiler);
  if (auto [before, after] = StringRef(request.compiler).rsplit("clang");
      given("CXX").empty())
    launch.environment.push_back(fmt::format("CXX={}clang++{}", before, after));
  append_range(launch.environment, vcs::repositoryVariables);
  return launch;
}

Error build(const MergeRequest &request, StringRef top, Role role,
            Version &version) {
  std::string name =
      version.revision.empty()
          ? "the merge"
          : fmt::format("{} ({})", roleNames[role], version.revision);
  request.showProgress("building " + name);
  process::Completion run =
      COVPATH_TRY(process::run(buildLaunch(request, version, top)));
  if (!run.succeeded()) {
    SmallVector<StringRef> lines(split(StringRef(run.output).rtrim(), '\n'));
    return failure(
        "{} does not build: the command ends with {}.\n{}", name, run.text(),
        join(map_range(ArrayRef(lines).take_back(shownBuildLines), printable),
             "\n"));
  }
  version.data = std::make_unique<store::Data>();
  if (Error error = store::addBinaries(version.folder, *version.data)
                        .moveInto(version.binaries)) {
    logFailure(toString(std::move(error)));
    return failure("building {} has left no instrumented code in its folder. "
                   "The command must compile "
                   "with clang, and pass on $CFLAGS or $CXXFLAGS",
                   name);
  }
  Notes repeated;
  version.project = COVPATH_TRY(
      graph::buildProject(*version.data, {.root = version.folder}, repeated));
  return Error::success();
}

/// A change there could conflict unseen.
void noteUnbuilt(const Version &side, Role role, Notes &notes) {
  std::set<std::string> built;
  for (FileId id : side.project->files.ids())
    built.insert(side.project->files[id].shown);
  std::vector<std::string> missing;
  for (const std::string &path : make_first_range(side.edits))
    if (source::isSource(path) && !built.contains(path))
      missing.push_back(path);
  if (!missing.empty())
    notes.push_back(fmt::format("warning: {} has changed {}, which the build "
                                "does not compile with covpath's flags",
                                roleNames[role], shortList(missing)));
}

} // namespace

Expected<Versions> buildVersions(const MergeRequest &request,
                                 const std::string &top,
                                 const process::ScratchFolder &scratch,
                                 Notes &notes) {
  Versions versions;
  COVPATH_TRY(resolve(request, top, versions, notes));
  // Their names have one length, which a program could see.
  for (Role role : roles)
    versions[role].folder =
        absolutePath(scratch.path("")) + "/" + std::to_string(role);
  COVPATH_TRY(checkOutAll(top, versions));
  for (Role side : sides)
    COVPATH_TRY(readEdits(versions[Base].commit, versions[side]));
  for (Role role : roles)
    COVPATH_TRY(build(request, top, role, versions[role]));
  for (Role side : sides)
    noteUnbuilt(versions[side], side, notes);
  return versions;
}

} // namespace covpath::changes
