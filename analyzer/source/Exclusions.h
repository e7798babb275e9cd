// The exclusion markers of lcov and gcovr in a source file.

#ifndef COVPATH_SOURCE_EXCLUSIONS_H
#define COVPATH_SOURCE_EXCLUSIONS_H

#include "source/SourceText.h"

#include <set>

namespace covpath::source {

struct Exclusions {
  std::set<uint32_t> lines;
  std::set<uint32_t> branches; ///< Includes `lines`.
};

/// `path` is for the notes about regions that do not pair up.
Exclusions findExclusions(const SourceText &text, llvm::StringRef path,
                          Notes &notes);

} // namespace covpath::source

#endif
