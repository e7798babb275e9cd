// The lines that have changed since a git revision.

#ifndef COVPATH_GRAPH_CHANGES_H
#define COVPATH_GRAPH_CHANGES_H

#include "graph/Function.h"
#include "source/Git.h"

namespace covpath::graph {

class Changes {
public:
  /// Compares the work tree round the files' root with `revision`. Fails if one
  /// of `selected` is no longer the version that was compiled.
  static llvm::Expected<Changes> since(llvm::StringRef revision,
                                       const Files &files,
                                       llvm::ArrayRef<FileId> selected,
                                       Notes &notes);

  const std::string &revision() const { return given; }

  /// A changed line without code counts for the lines that it affects.
  void extendOver(const Function &function, const source::SourceText &text);

  bool touch(FileId file) const { return ranges.contains(file); }
  bool touch(const Location &line) const;
  bool touch(const Node &node) const;
  bool touch(const Function &function) const;

private:
  bool isEdited(const Location &line) const;

  std::string given;
  std::map<FileId, source::LineRanges> ranges;
  std::set<Location> affected;
};

} // namespace covpath::graph

#endif
