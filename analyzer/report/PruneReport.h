// Shows a pruning to a person or to a program.

#ifndef COVPATH_REPORT_PRUNEREPORT_H
#define COVPATH_REPORT_PRUNEREPORT_H

#include "prune/Skips.h"
#include "prune/Verification.h"
#include "report/Results.h"

namespace covpath::report {

struct PruneResults {
  Results suite;
  const prune::Pruning &pruning;
  prune::Savings savings;
  std::string unitName; ///< "test" or "program".
  std::string costName; ///< "count", "time" or a file's name.
  std::optional<prune::Verification> verification;
  std::vector<std::string> lostInVerification; ///< As sentences.
};

void writePruneText(llvm::raw_ostream &out, const PruneResults &results,
                    bool showsAll);
void writePruneJson(llvm::raw_ostream &out, const PruneResults &results);

/// The last lines of the text: the result, its verification and its limits.
Notes pruneSummary(const PruneResults &results);

} // namespace covpath::report

#endif
