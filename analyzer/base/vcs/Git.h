// Asks git how a work tree differs from a revision.

#pragma once

#include "support/Support.h"

#include <map>

namespace covpath::vcs {

/// The first line and the last.
using LineRange = std::pair<uint32_t, uint32_t>;
using LineRanges = std::vector<LineRange>; ///< Sorted.

/// Some lines that have been replaced by others. A range without lines ends
/// just before it starts.
struct Hunk {
  LineRange removed, added;
};

/// A hook of git's has these set. They would lead into the user's repository
/// from any folder.
inline constexpr std::array repositoryVariables{
    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"};

/// Runs git in a folder, and gives what it prints.
Expected<std::string> git(StringRef folder, ArrayRef<StringRef> words);
/// The top of the work tree round a folder.
Expected<std::string> topOf(StringRef folder);
Expected<std::string> commitOf(StringRef folder, StringRef revision);

/// Paths are relative to the top of the work tree.
class GitDiff {
public:
  /// `REVISION...` stands for its merge base with HEAD.
  static Expected<GitDiff> open(StringRef folder, StringRef revision);

  const std::string &top() const { return folder; }
  /// Those that exist now. One that git neither tracks nor ignores is new.
  std::vector<std::string> changedFiles() const;
  /// How the work tree's file differs, in order.
  Expected<std::vector<Hunk>> hunksOf(StringRef path) const;
  /// What a changed file held; empty if it is new.
  Expected<std::string> oldText(StringRef path) const;

private:
  Expected<std::string> git(ArrayRef<StringRef> words) const {
    return vcs::git(folder, words);
  }
  Error resolve(StringRef revision);
  Error listFiles();

  std::string folder, commit;
  /// The path that each changed file had; empty if it is new.
  std::map<std::string, std::string, std::less<>> oldPaths;
};

} // namespace covpath::vcs
