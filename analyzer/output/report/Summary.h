// Sums up coverage, in the words and groups that all formats share.

#pragma once

#include "report/Results.h"
#include "report/Sentences.h"

namespace covpath::report {

/// "66.6%", or "-" if nothing counts.
std::string percentText(const Totals &totals);

/// "edge-pair coverage: 66.6% (6 covered, 3 open) from 2 tests", in three parts
/// of which the second is the percentage.
std::array<std::string, 3> summaryText(const Coverage &coverage,
                                       const suite::Tests &tests);

/// What every output must say about figures that fall short of the truth.
Notes caveatsOf(const Coverage &coverage, const suite::Tests &tests);

/// For readers who never see the notes on standard error: stale tests, lost
/// data and proofs that were not attempted.
Notes flawsOf(const Coverage &coverage);

struct FileGroup {
  FileId file;
  std::vector<FunctionId> functions;
  Totals totals;
};

/// The functions that have requirements, in source order.
std::vector<FileGroup> groupByFile(const Results &results);

/// The names of the tests that cover some requirement.
std::vector<std::string> coveringTests(const Results &results);

/// As in "a failing allocation".
StringRef needText(format::Need need);
inline constexpr format::Need failureNeeds[] = {format::Need::AllocationFailure,
                                                format::Need::IoFailure};

} // namespace covpath::report
