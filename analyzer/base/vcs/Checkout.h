// Checks commits out into folders of their own. The user's repository is only
// read, and no hook runs.

#pragma once

#include "vcs/Git.h"

namespace covpath::vcs {

/// Makes `folder`, which borrows the objects of the repository at `top`.
Error checkOut(StringRef top, StringRef commit, const std::string &folder);

/// Merges into a checkout, without a commit. Returns the files that conflict.
Expected<std::vector<std::string>> mergeInto(StringRef folder,
                                             StringRef commit);

} // namespace covpath::vcs
