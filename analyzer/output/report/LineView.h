// Coverage by line and branch, as other tools count it.

#pragma once

#include "report/Results.h"

namespace covpath::report {

struct LineFacts {
  Status status = Status::Excluded;
  /// For each decision on the line, the status of each of its outcomes.
  std::vector<std::vector<Status>> decisions;
  /// Those of `LineCoverage`, one for each function with code on the line.
  SmallVector<const IdList<TestId> *, 1> tests;

  bool ran() const { return status == Status::Covered; }
  /// Whether it ran, but some outcome on it is open.
  bool isPartial() const;
};

using LineTable = std::map<uint32_t, LineFacts>;

struct Tally {
  Totals lines, branches;

  void add(const LineFacts &line);
  void add(const LineTable &table);
};

struct FunctionView {
  FunctionId id;
  const graph::Function *function;
  bool wasCalled;
  LineTable lines; ///< Only those in its own file.
};

struct FileView {
  FileId id;
  const graph::SourceFile *file;
  std::vector<FunctionView> functions;
  LineTable lines;
};

/// The lines of one function, by their files. Its first line counts as run if
/// it was called.
std::map<FileId, LineTable> linesOf(const Results &results, FunctionId id);

/// The files are sorted by their shown path.
std::vector<FileView> viewByLine(const Results &results);

/// For formats that know only "run" and "not run". Excluded lines go, and so do
/// excluded and infeasible outcomes. An infeasible line is one that did not
/// run.
void keepWhatCounts(std::vector<FileView> &files);

/// An LCOV tracefile. A file whose name it cannot hold gets a note. If `mcdc`
/// is not null, its conditions get records too.
void writeLcov(raw_ostream &out, ArrayRef<FileView> files, const Coverage *mcdc,
               Notes &notes);

void writeCobertura(raw_ostream &out, ArrayRef<FileView> files,
                    const Results &results);

} // namespace covpath::report
