// Looks for the tests that kill some mutants, with as few runs as it can.

#pragma once

#include "mutate/Study.h"
#include "mutate/TrialPool.h"

namespace covpath::mutate {

struct Query {
  MutantId mutant;
  std::vector<TargetId> candidates; ///< None has been tried on it.
  size_t wanted;                    ///< How many killers are enough.
};

/// Enters what it finds in the study's ledger.
Error hunt(Study &study, TrialPool &pool, std::vector<Query> queries);

} // namespace covpath::mutate
