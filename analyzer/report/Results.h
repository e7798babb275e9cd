// What a report is made from.

#ifndef COVPATH_REPORT_RESULTS_H
#define COVPATH_REPORT_RESULTS_H

#include "criteria/Coverage.h"

#include "llvm/Support/raw_ostream.h"

namespace covpath::report {

struct Results {
  const graph::Project &project;
  const suite::Tests &tests;
  const criteria::Coverage &coverage;
};

/// Unless `everything` is set, a big project gets only its worst parts. Colour
/// is used if `out` has it enabled.
void writeText(llvm::raw_ostream &out, const Results &results, bool everything);

void writeJson(llvm::raw_ostream &out, const Results &results);

} // namespace covpath::report

#endif
