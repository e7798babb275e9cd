// Asks git how a work tree differs from a revision.

#pragma once

#include "support/Support.h"

#include <map>

namespace covpath::vcs {

/// The first line and the last.
using LineRange = std::pair<uint32_t, uint32_t>;
using LineRanges = std::vector<LineRange>; ///< Sorted.

/// Paths are relative to the top of the work tree.
class GitDiff {
public:
  /// `REVISION...` stands for its merge base with HEAD.
  static Expected<GitDiff> open(StringRef folder, StringRef revision);

  const std::string &top() const { return folder; }
  /// Those that exist now. One that git neither tracks nor ignores is new.
  std::vector<std::string> changedFiles() const;
  /// The lines of the work tree's file that are new or altered.
  Expected<LineRanges> changedLines(StringRef path) const;

private:
  Expected<std::string> git(ArrayRef<StringRef> words) const;
  Error resolve(StringRef revision);
  Error listFiles();

  std::string folder, commit;
  /// The path that each changed file had; empty if it is new.
  std::map<std::string, std::string, std::less<>> oldPaths;
};

} // namespace covpath::vcs
