// The lines that have changed since a git revision.

#pragma once

#include "graph/Function.h"

namespace covpath::graph {

class Changes {
public:
  /// For each file, the first and last line of each edit, sorted.
  using Edits = std::map<FileId, std::vector<std::pair<uint32_t, uint32_t>>>;

  Changes(std::string revision, Edits ranges)
      : given(std::move(revision)), ranges(std::move(ranges)) {}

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
  Edits ranges;
  std::set<Location> affected;
};

} // namespace covpath::graph
