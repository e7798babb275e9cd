// The lines that have changed since a git revision.

#pragma once

#include "graph/Function.h"

namespace covpath::graph {

class Changes {
public:
  struct FileEdits {
    /// The first and last line of each new or altered stretch, sorted.
    std::vector<std::pair<uint32_t, uint32_t>> ranges;
    /// The lines before which code has been deleted or commented out.
    std::vector<uint32_t> gaps;
  };
  using Edits = std::map<FileId, FileEdits>;

  Changes(std::string revision, Edits edits)
      : given(std::move(revision)), edits(std::move(edits)) {}

  const std::string &revision() const { return given; }

  /// A changed line without code counts for the lines that it affects, and a
  /// deletion for the code beside it.
  void extendOver(const Function &function, const source::SourceText &text);

  bool touch(FileId file) const { return edits.contains(file); }
  bool touch(const Location &line) const;
  bool touch(const Node &node) const;
  bool touch(const Function &function) const;

private:
  bool isEdited(const Location &line) const;

  std::string given;
  Edits edits;
  std::set<Location> affected;
};

} // namespace covpath::graph
