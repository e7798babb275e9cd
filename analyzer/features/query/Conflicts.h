// Says why a query is impossible, by leaving out whatever its proof can do
// without.

#pragma once

#include "query/Answer.h"

namespace covpath::query {

/// The query must be impossible without the `infeasible` edges, or by a proof
/// with so many exact turns. At the deadline, it keeps what it has not yet left
/// out.
Conflict explain(const graph::Project &project, const Query &query,
                 const Arcs &infeasible, const scenario::Prover &prove,
                 unsigned turns, Clock::time_point deadline);

} // namespace covpath::query
