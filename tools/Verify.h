// `covpath prune --verify`.

#ifndef COVPATH_TOOLS_VERIFY_H
#define COVPATH_TOOLS_VERIFY_H

#include "Inputs.h"
#include "report/PruneReport.h"

namespace covpath::tool {

/// Runs the kept tests into a temporary folder, and fills in the verification.
/// `options` must name the folders that the results came from.
llvm::Error verifyPruning(InputOptions options, size_t parallel,
                          report::PruneResults &results);

} // namespace covpath::tool

#endif
