// Coverage by line and branch, as other tools count it.

#pragma once

#include "report/Results.h"

namespace covpath::report {

struct LineFacts {
  bool ran = false;
  /// For each decision on the line, whether each of its outcomes was taken.
  /// Infeasible and excluded outcomes are left out.
  std::vector<std::vector<bool>> decisions;
};

using LineTable = std::map<uint32_t, LineFacts>;

struct Tally {
  size_t lines = 0, ranLines = 0, branches = 0, takenBranches = 0;

  void add(const LineFacts &line);
  void add(const LineTable &table);
};

struct FunctionView {
  const graph::Function *function;
  bool wasCalled;
  LineTable lines; ///< Only those in its own file.
};

struct FileView {
  const graph::SourceFile *file;
  std::vector<FunctionView> functions;
  LineTable lines;
};

/// `results` must be of the criterion `edge`. A function's first line counts as
/// run if it was called. The files are sorted by their shown path.
std::vector<FileView> viewByLine(const Results &results);

/// An LCOV tracefile. A file whose name it cannot hold gets a note.
void writeLcov(raw_ostream &out, ArrayRef<FileView> files, Notes &notes);

void writeCobertura(raw_ostream &out, ArrayRef<FileView> files,
                    const Results &results);

} // namespace covpath::report
