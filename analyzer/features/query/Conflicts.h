// Says why a query is impossible, by leaving out whatever its proof can do
// without.

#pragma once

#include "query/Answer.h"

namespace covpath::query {

/// Whether a query is surely impossible, even if the decisions and assignments
/// of some lines go any way.
using IsProved =
    function_ref<bool(const Query &, std::set<uint32_t> ignoredLines)>;

/// The query must be proved impossible, or have no path without the
/// `infeasible` edges.
Conflict explain(const graph::Project &project, const Query &query,
                 const Arcs &infeasible, IsProved isProved);

} // namespace covpath::query
