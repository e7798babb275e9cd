// The data of the HTML report's page on pruning. html/assets/types.d.ts
// describes the fields.

#pragma once

#include "coverage/Coverage.h"

#include "llvm/Support/JSON.h"

namespace covpath::prune {

/// Prunes the suite by count, and writes the result.
void writeSiteData(llvm::json::OStream &json, const suite::Tests &tests,
                   const Coverage &coverage, const Coverage &edgePairs,
                   bool isNarrowed);

} // namespace covpath::prune
