// Shows a pruning to a person or to a program.

#pragma once

#include "prune/Skips.h"
#include "prune/Verification.h"
#include "report/Results.h"

namespace covpath::prune {

struct PruneResults {
  report::Results suite; ///< With a mutation analysis, if kills are kept.
  const Pruning &pruning;
  Savings savings;
  std::string unitName; ///< "test" or "program".
  std::string costName; ///< "count", "time" or a file's name.
  std::optional<Verification> verification;
  std::vector<std::string> lostInVerification; ///< As sentences.
};

void writePruneText(raw_ostream &out, const PruneResults &results,
                    bool showsAll);
void writePruneJson(raw_ostream &out, const PruneResults &results);

/// The last lines of the text: the result, its verification and its limits.
Notes pruneSummary(const PruneResults &results);

} // namespace covpath::prune
