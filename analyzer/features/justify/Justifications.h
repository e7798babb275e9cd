// Reads the users' reasons for leaving requirements open. They stand in
// comments or in a file; docs/justifying.md has the syntax.

#pragma once

#include "graph/Project.h"

namespace covpath::justify {

struct Justification {
  graph::Location line;
  /// If nothing on its line matches, the lines up to this one are tried. They
  /// are the rest of a statement, or of the head of one.
  uint32_t lastLine = 0;
  std::string origin;    ///< Where it is written, as "file:line".
  std::string criterion; ///< Empty if it holds for all.
  std::string claim;     ///< What no test can do. Empty for running the line.
  std::string reason;
  std::string fault; ///< Why it is void whatever the tests do; or empty.
};

/// Those in the comments of the project's sources, and then those of `files`.
/// A malformed line of a file is an error.
Expected<std::vector<Justification>>
readJustifications(const graph::Project &project, ArrayRef<std::string> files);

} // namespace covpath::justify
