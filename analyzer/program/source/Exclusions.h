// The exclusion markers of lcov and gcovr in a source file.

#pragma once

#include "source/SourceText.h"

#include <set>

namespace covpath::source {

struct Exclusions {
  std::set<uint32_t> lines;
  std::set<uint32_t> branches; ///< Includes `lines`.
};

/// `path` is for the notes about regions that do not pair up.
Exclusions findExclusions(const SourceText &text, StringRef path, Notes &notes);

} // namespace covpath::source
