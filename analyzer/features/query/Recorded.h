// Finds which recorded tests satisfy a query, from their traces alone.

#pragma once

#include "query/Answer.h"

namespace covpath::query {

Recorded searchTraces(const Subject &subject, const Query &query);

} // namespace covpath::query
