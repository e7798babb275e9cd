// Finds what the graph alone says of a query, whatever the values are. It takes
// no time to speak of.

#pragma once

#include "query/Answer.h"

namespace covpath::query {

/// Those of `viable` that lie on a path within them which may satisfy the
/// query. Nothing if there is no such path.
std::optional<Arcs> outline(const graph::Function &function, const Query &query,
                            Arcs viable);

} // namespace covpath::query
