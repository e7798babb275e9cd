// The patterns of one command-line option.

#pragma once

#include "support/Support.h"

#include "llvm/Support/GlobPattern.h"

#include <list>

namespace covpath {

/// A pattern matches a name that equals it, or that fits it as a glob in which
/// `*` crosses `/`. So a name with brackets needs no escapes.
class Filter {
public:
  explicit Filter(ArrayRef<std::string> texts);

  bool empty() const { return patterns.empty(); }
  /// Whether some pattern matches one of a thing's names.
  bool matches(ArrayRef<std::string> names);
  /// Like `matches`, but an empty filter lets everything through.
  bool admits(ArrayRef<std::string> names) { return empty() || matches(names); }
  /// The first pattern that has matched nothing so far, or null.
  const std::string *unused() const;

private:
  struct Pattern {
    std::string text;
    std::optional<llvm::GlobPattern> glob; ///< Points into `text`.
    bool isUsed = false;
  };
  std::list<Pattern> patterns;
};

} // namespace covpath
