// Asks a new build which tests it has, without being told how the suite runs.

#pragma once

#include "changes/Impact.h"

namespace covpath::changes {

/// Lists again the CTest builds and the frameworks' programs that were
/// recorded. If the new build lies elsewhere, it gives only the new tests.
std::vector<format::Job> listAgain(const Impact &impact, Notes &notes);

} // namespace covpath::changes
