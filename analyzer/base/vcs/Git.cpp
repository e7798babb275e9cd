// Asks git how a work tree differs from a revision.

#include "vcs/Git.h"

#include "process/Child.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::vcs {
namespace {

/// Follows the lines of each hunk, since settings can force context on a diff.
std::vector<Hunk> hunksIn(StringRef patch) {
  std::vector<Hunk> hunks;
  uint32_t before = 0, after = 0;
  bool isInHunk = false, isInChange = false;
  // An empty range is given by the line before it.
  auto startOf = [](StringRef range) {
    uint32_t line = 0;
    range.consumeInteger(10, line);
    return range.starts_with(",0 ") ? line + 1 : line;
  };
  for (StringRef line : split(patch, '\n')) {
    bool isRemoved = line.starts_with("-"), isAdded = line.starts_with("+");
    if (line.starts_with("@@ ") || line.starts_with("diff ")) {
      isInHunk = line.starts_with("@@ ");
      isInChange = false;
      before = startOf(line.split('-').second);
      after = startOf(line.split('+').second);
    } else if (isInHunk && (isRemoved || isAdded)) {
      if (!std::exchange(isInChange, true))
        hunks.push_back({{before, before - 1}, {after, after - 1}});
      if (isAdded)
        hunks.back().added.second = after++;
      else
        hunks.back().removed.second = before++;
    } else if (!line.starts_with("\\")) {
      isInChange = false;
      ++before;
      ++after;
    }
  }
  return hunks;
}

} // namespace

Expected<std::string> git(StringRef folder, ArrayRef<StringRef> words) {
  // A child has no terminal to ask for a password on.
  format::Launch launch{{"git", "--literal-pathspecs", "-C", folder.str()},
                        "",
                        {"GIT_TERMINAL_PROMPT=0"}};
  append_range(launch.environment, repositoryVariables);
  launch.arguments.insert(launch.arguments.end(), words.begin(), words.end());
  process::Completion git =
      COVPATH_TRY(process::run(launch, 0, /*keepsErrorsApart=*/true));
  if (!git.succeeded())
    return failure("git {} failed in {}: {}", words.front(), folder,
                   StringRef(git.errors).split('\n').first);
  return std::move(git.output);
}

Expected<std::string> topOf(StringRef folder) {
  std::string top = COVPATH_TRY(git(folder, {"rev-parse", "--show-toplevel"}));
  return absolutePath(StringRef(top).rtrim('\n'));
}

Expected<std::string> commitOf(StringRef folder, StringRef revision) {
  std::optional<std::string> found = expectedToOptional(
      git(folder, {"rev-parse", "--verify", "--end-of-options",
                   (revision + "^{commit}").str()}));
  if (!found)
    return failure("{} has no such commit. Name one, such as origin/main, and "
                   "fetch it if the clone is shallow",
                   folder);
  return StringRef(*found).rtrim().str();
}

Error GitDiff::resolve(StringRef revision) {
  bool wantsBase =
      revision.consume_back("...") || revision.consume_back("...HEAD");
  commit = COVPATH_TRY(commitOf(folder, revision));
  if (!wantsBase)
    return Error::success();
  auto found = expectedToOptional(git({"merge-base", commit, "HEAD"}));
  if (!found)
    return failure("it has no commit in common with HEAD. If the clone is "
                   "shallow, fetch more of it");
  commit = StringRef(*found).rtrim();
  return Error::success();
}

Error GitDiff::listFiles() {
  std::string untracked =
      COVPATH_TRY(git({"ls-files", "-z", "--others", "--exclude-standard"}));
  for (StringRef path : split(untracked, '\0'))
    oldPaths.emplace(path, "");
  std::string listing = COVPATH_TRY(
      git({"diff", "-z", "--name-status", "--find-renames", commit, "--"}));
  for (StringRef rest = listing; !rest.empty();) {
    auto take = [&] {
      StringRef field;
      std::tie(field, rest) = rest.split('\0');
      return field;
    };
    StringRef status = take(), before = take();
    StringRef now = status.starts_with("R") ? take() : before;
    if (status != "D")
      oldPaths[now.str()] = status == "A" ? "" : before;
  }
  return Error::success();
}

Expected<GitDiff> GitDiff::open(StringRef folder, StringRef revision) {
  GitDiff diff;
  diff.folder = COVPATH_TRY(topOf(folder));
  COVPATH_TRY(diff.resolve(revision));
  COVPATH_TRY(diff.listFiles());
  return diff;
}

std::vector<std::string> GitDiff::changedFiles() const {
  auto paths = make_first_range(oldPaths);
  return {paths.begin(), paths.end()};
}

Expected<std::string> GitDiff::oldText(StringRef path) const {
  auto old = oldPaths.find(path);
  if (old == oldPaths.end() || old->second.empty())
    return "";
  return git({"cat-file", "blob", commit + ":" + old->second});
}

Expected<std::vector<Hunk>> GitDiff::hunksOf(StringRef path) const {
  auto old = oldPaths.find(path);
  if (old == oldPaths.end())
    return std::vector<Hunk>();
  if (old->second.empty())
    return std::vector<Hunk>{{{1, 0}, {1, UINT32_MAX}}};
  std::string patch = COVPATH_TRY(git(
      {"diff", "--unified=0", "--text", "--no-color", "--no-ext-diff",
       "--no-textconv", "--find-renames", commit, "--", old->second, path}));
  return hunksIn(patch);
}

} // namespace covpath::vcs
