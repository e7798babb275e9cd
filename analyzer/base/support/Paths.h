// Small jobs on files and folders.

#pragma once

#include "support/Support.h"

namespace covpath {

/// Also resolves links, if the path exists.
std::string absolutePath(StringRef path);

/// How many names the two paths share at their ends.
size_t commonEnding(StringRef a, StringRef b);

/// Empty if the file cannot be read.
std::string contentsOf(const std::string &path);

std::error_code writeFile(const std::string &path, StringRef bytes);

/// Makes the empty folder `top + folder`. Links in the folders above it let a
/// path that starts with `..` lead where it does from `folder`.
std::error_code makeStandIn(const std::string &folder, const std::string &top);

} // namespace covpath
