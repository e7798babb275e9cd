// `covpath prune --verify`.

#pragma once

#include "Inputs.h"
#include "prune/PruneReport.h"

namespace covpath::tool {

/// Runs the kept tests into a temporary folder, and fills in the verification.
/// `options` must name the folders that the results came from.
Error verifyPruning(InputOptions options, size_t parallel,
                    prune::PruneResults &results);

} // namespace covpath::tool
