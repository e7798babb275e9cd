// Turns the prover's findings into the statuses of requirements.

#pragma once

#include "prove/Claims.h"
#include "prove/Prover.h"
#include "prove/Reasons.h"
#include "prove/Verdicts.h"

namespace covpath::prove {

/// Uses no proof that is wider than `scope`. Returns those that a test refutes.
std::vector<FalseProof> settleStatuses(const Agenda &agenda, Scope scope,
                                       Findings &findings, Sources &sources,
                                       Coverage &coverage, Notes &notes);

} // namespace covpath::prove
