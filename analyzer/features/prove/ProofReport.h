// The text and the JSON of `covpath prove`.

#pragma once

#include "prove/Prover.h"
#include "report/Results.h"

namespace covpath::prove {

struct AuditResults {
  std::vector<FalseProof> requirements;
  /// Killed mutants that were proved equivalent, of how many were tried.
  std::vector<mutants::Mutant> mutants;
  size_t killedCount = 0;
};

/// Nothing if there was no audit.
using Audit = std::optional<AuditResults>;

void writeProofText(raw_ostream &out, const report::Results &results,
                    const Audit &audit);
void writeProofJson(raw_ostream &out, const report::Results &results,
                    const Audit &audit);

} // namespace covpath::prove
