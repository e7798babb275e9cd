// Reads a folder whose files are the tests of a whole program.

#pragma once

#include "support/Support.h"

#include <optional>

namespace covpath::suite {

/// At any depth, sorted, and relative to the folder. It leaves out `.git` and
/// the folder `skipped`.
Expected<std::vector<std::string>> filesBelow(const std::string &folder,
                                              const std::string &skipped = "");

/// A file `NAME.in`, with what the files beside it say.
struct InputFile {
  std::string name;   ///< Relative to the folder.
  std::string answer; ///< Likewise, `NAME.out` or `NAME.ans`; or empty.
  std::vector<std::string> arguments; ///< From `NAME.args`.
  std::optional<uint32_t> status;     ///< From `NAME.status`.
};

/// Fails if there is none.
Expected<std::vector<InputFile>> readInputFolder(const std::string &folder);

} // namespace covpath::suite
