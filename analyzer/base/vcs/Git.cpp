// Asks git how a work tree differs from a revision.

#include "vcs/Git.h"

#include "process/Child.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::vcs {
namespace {

/// Follows the lines of each hunk, since settings can force context on a diff.
LineRanges addedLines(StringRef patch) {
  LineRanges ranges;
  std::optional<uint32_t> next;
  for (StringRef line : split(patch, '\n')) {
    if (uint32_t first = 0; line.starts_with("@@ ")) {
      line.split('+').second.consumeInteger(10, first);
      next = first;
    } else if (line.starts_with("diff ")) {
      next.reset();
    } else if (next && line.starts_with("+")) {
      if (ranges.empty() || ranges.back().second + 1 != *next)
        ranges.push_back({*next, *next});
      ranges.back().second = (*next)++;
    } else if (next && (line.empty() || line.starts_with(" "))) {
      ++*next;
    }
  }
  return ranges;
}

} // namespace

Expected<std::string> GitDiff::git(ArrayRef<StringRef> words) const {
  // A child has no terminal to ask for a password on.
  format::Launch launch{{"git", "--literal-pathspecs", "-C", folder},
                        "",
                        {"GIT_TERMINAL_PROMPT=0"}};
  launch.arguments.insert(launch.arguments.end(), words.begin(), words.end());
  process::Completion git =
      COVPATH_TRY(process::run(launch, 0, /*keepsErrorsApart=*/true));
  if (!git.succeeded())
    return failure("git {} failed in {}: {}", words.front(), folder,
                   StringRef(git.errors).split('\n').first);
  return std::move(git.output);
}

Error GitDiff::resolve(StringRef revision) {
  bool wantsBase =
      revision.consume_back("...") || revision.consume_back("...HEAD");
  std::optional<std::string> found =
      expectedToOptional(git({"rev-parse", "--verify", "--end-of-options",
                              (revision + "^{commit}").str()}));
  if (!found)
    return failure("{} has no such commit. Name one, such as origin/main, and "
                   "fetch it if the clone is shallow",
                   folder);
  commit = StringRef(*found).rtrim();
  if (!wantsBase)
    return Error::success();
  found = expectedToOptional(git({"merge-base", commit, "HEAD"}));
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
  diff.folder = folder;
  std::string top = COVPATH_TRY(diff.git({"rev-parse", "--show-toplevel"}));
  diff.folder = absolutePath(StringRef(top).rtrim('\n'));
  COVPATH_TRY(diff.resolve(revision));
  COVPATH_TRY(diff.listFiles());
  return diff;
}

std::vector<std::string> GitDiff::changedFiles() const {
  auto paths = make_first_range(oldPaths);
  return {paths.begin(), paths.end()};
}

Expected<LineRanges> GitDiff::changedLines(StringRef path) const {
  auto old = oldPaths.find(path);
  if (old == oldPaths.end())
    return LineRanges();
  if (old->second.empty())
    return LineRanges{{1, UINT32_MAX}};
  std::string patch = COVPATH_TRY(git(
      {"diff", "--unified=0", "--text", "--no-color", "--no-ext-diff",
       "--no-textconv", "--find-renames", commit, "--", old->second, path}));
  return addedLines(patch);
}

} // namespace covpath::vcs
