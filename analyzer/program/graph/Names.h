// The names by which people know a function.

#pragma once

#include "support/Support.h"

namespace covpath::graph {

struct Name {
  std::string full;        ///< `int ns::max<int>(int, int)`
  std::string qualified;   ///< `ns::max<int>`
  std::string base;        ///< `max`
  std::string parameters;  ///< `(int, int)`; empty in C.
  bool isTemplate = false; ///< Or lies inside one.

  explicit Name(const std::string &given);
  /// The part that all copies of one source function have in common.
  std::string stem() const;
  /// Its own name and those round it, with no arguments or parameters.
  std::string scopes() const;
  /// Every form that `--function` accepts.
  std::vector<std::string> spellings() const;
};

} // namespace covpath::graph
