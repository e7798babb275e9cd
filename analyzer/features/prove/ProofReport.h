// The text and the JSON of `covpath prove`.

#pragma once

#include "prove/Prover.h"
#include "report/Results.h"

namespace covpath::prove {

/// Nothing if there was no audit.
using Audit = std::optional<std::vector<FalseProof>>;

void writeProofText(raw_ostream &out, const report::Results &results,
                    const Audit &audit);
void writeProofJson(raw_ostream &out, const report::Results &results,
                    const Audit &audit);

} // namespace covpath::prove
