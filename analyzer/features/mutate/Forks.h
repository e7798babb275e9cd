// Chooses the tests whose trials run in a copy from a fork server, rather than
// in a new process.

#pragma once

#include "mutate/Hunts.h"

namespace covpath::mutate {

/// Tries in a copy, with no mutant, the tests that the queries will use most.
/// `Study::forking` then says which of them did just as in their surveys.
Error chooseForkingTests(Study &study, TrialPool &pool,
                         ArrayRef<Query> queries);

} // namespace covpath::mutate
