// The selected functions of all maps, each once.

#pragma once

#include "graph/Changes.h"
#include "graph/Selector.h"

namespace covpath::graph {

/// What became of one function of one map.
struct CopyStatus {
  std::optional<FunctionId> function; ///< None if it is left out.
  /// If it is left out for its age, the file that has a newer version.
  std::optional<FileId> outdatedFile;
};

struct SkippedFunction {
  std::string name;
  Location location;
  std::string reason;
};

struct Project {
  Files files;
  IdVector<FunctionId, Function> functions; ///< In source order.
  IdVector<MapId, std::vector<CopyStatus>> copies;
  std::vector<SkippedFunction> skipped;
  /// Left out by default: test code, and examples and the like.
  std::vector<FileId> testFiles, sideFiles;
  /// Those, and also test code that is filtered out or defines no function.
  std::set<FileId> besideProduct;
  /// Left out by `--include` or `--exclude`. A part of a selected function can
  /// lie in one.
  std::set<FileId> filteredOut;
  /// With `--diff`, which leaves only the functions that these touch.
  std::optional<Changes> changes;

  /// Whether the filters and `--diff` leave it.
  bool keeps(const Location &line) const;
  bool keeps(const Node &node) const;
};

/// Only the place and the graph of a function, which need not be selected.
Function describeCopy(Files &files, MapId map, const format::Function &copy,
                      Notes &notes);

/// Fails if the selection leaves nothing. The result refers to `data`.
Expected<Project> buildProject(const store::Data &data,
                               const Selection &selection, Notes &notes);

} // namespace covpath::graph
