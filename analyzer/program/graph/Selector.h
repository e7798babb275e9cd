// Applies `--include`, `--exclude` and `--function`.

#pragma once

#include "graph/Changes.h"
#include "graph/Names.h"
#include "graph/TestCode.h"
#include "support/Filter.h"

namespace covpath::graph {

/// Globs from the command line.
struct Selection {
  std::vector<std::string> functions, include, exclude;
  std::string root;
  bool keepsTestCode = false;
  /// Adds the functions that have no code. Only reports can handle those.
  bool listsUnused = false;
  /// For `--diff`. It takes the files that are selected.
  std::function<Expected<Changes>(const Files &, ArrayRef<FileId>, Notes &)>
      findChanges;
  std::string functionOption = "--function"; ///< For messages.

  bool isNarrowed() const {
    return functions.size() + include.size() + exclude.size() != 0 ||
           findChanges;
  }
};

class Selector {
public:
  Selector(const Selection &selection, const store::Data &data,
           const Files &files);

  bool admits(FileId file) const { return admitted.contains(file); }
  /// Whether its functions without code count too.
  bool admitsUnused(FileId file) const;
  bool admits(MapId map, const format::Function &function);
  /// An id counts only in full, since a glob for names could fit it by chance.
  bool admits(const Name &name, const std::string &id = "") {
    return functions.empty() || functions.matches(name.spellings()) ||
           (llvm::is_contained(selection.functions, id) &&
            functions.matches(id));
  }

  /// The files that `--include` or `--exclude` leave out.
  const std::set<FileId> &filteredOut() const { return filtered; }
  /// Those that are left out by default, sorted.
  const std::vector<FileId> &testFiles() const { return leftOutTests; }
  const std::vector<FileId> &sideFiles() const { return leftOutSide; }
  /// The side files, and all test code that has no function to select.
  std::set<FileId> besideProduct(const store::Data &data) const;

  /// Fails if a pattern has matched nothing, or if no function was found.
  Error check(bool foundAny, Notes &notes) const;

private:
  void keepToProduct(const store::Data &data);
  bool reachesAdmitted(MapId map, const format::Node &node) const;
  std::string someFiles() const;

  const Selection &selection;
  const Files &files;
  Filter functions;
  TestCode testCode;
  std::set<FileId> admitted, filtered;
  std::vector<FileId> leftOutTests, leftOutSide;
  bool dropsTestFunctions = false, droppedTest = false;
  std::vector<std::string> idleIncludes, idleExcludes;
};

} // namespace covpath::graph
