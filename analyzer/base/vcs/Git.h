// Asks git how a work tree differs from a revision.

#pragma once

#include "support/Support.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>

namespace covpath::vcs {

/// The first line and the last.
using LineRange = std::pair<uint32_t, uint32_t>;
using LineRanges = std::vector<LineRange>; ///< Sorted.

/// Paths are relative to the top of the work tree.
class GitDiff {
public:
  /// `REVISION...` stands for its merge base with HEAD.
  static llvm::Expected<GitDiff> open(llvm::StringRef folder,
                                      llvm::StringRef revision);

  const std::string &top() const { return folder; }
  /// Those that exist now. One that git neither tracks nor ignores is new.
  std::vector<std::string> changedFiles() const;
  /// The lines of the work tree's file that are new or altered.
  llvm::Expected<LineRanges> changedLines(llvm::StringRef path) const;

private:
  llvm::Expected<std::string> git(llvm::ArrayRef<llvm::StringRef> words) const;
  llvm::Error resolve(llvm::StringRef revision);
  llvm::Error listFiles();

  std::string folder, commit;
  /// The path that each changed file had; empty if it is new.
  std::map<std::string, std::string, std::less<>> oldPaths;
};

} // namespace covpath::vcs
