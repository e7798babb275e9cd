// Applies `--include`, `--exclude` and `--function`.

#ifndef COVPATH_GRAPH_SELECTOR_H
#define COVPATH_GRAPH_SELECTOR_H

#include "graph/Files.h"
#include "graph/Names.h"
#include "support/Filter.h"

namespace covpath::graph {

/// Globs from the command line.
struct Selection {
  std::vector<std::string> functions, include, exclude;
  std::string root;
};

class Selector {
public:
  Selector(const Selection &selection, const Files &files);

  bool admits(FileId file) const { return admitted.contains(file); }
  bool admits(const Name &name) {
    return functions.empty() || functions.matches(name.spellings());
  }

  /// Fails if a pattern has matched nothing, or if no function was found.
  llvm::Error check(bool foundAny, Notes &notes) const;

private:
  std::string someFiles() const;

  const Selection &selection;
  const Files &files;
  Filter functions;
  std::set<FileId> admitted;
  std::vector<std::string> idleIncludes, idleExcludes;
};

} // namespace covpath::graph

#endif
