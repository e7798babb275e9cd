// Checks out and builds the four versions of a merge, outside the work tree.

#pragma once

#include "process/ScratchFolder.h"
#include "versions/Merge.h"

namespace covpath::changes {

struct MergeRequest {
  /// The two sides, or else one merge commit.
  std::vector<std::string> revisions;
  std::string merged;   ///< If it is empty, covpath merges by itself.
  std::string build;    ///< A command for /bin/sh.
  std::string flags;    ///< Those that turn covpath on.
  std::string compiler; ///< A clang, for where CC and CXX are not set.
  function_ref<void(StringRef)> showProgress;
};

/// `top` is that of the work tree. The versions lie in `scratch`.
Expected<versions::Versions>
buildVersions(const MergeRequest &request, const std::string &top,
              const process::ScratchFolder &scratch, Notes &notes);

} // namespace covpath::changes
