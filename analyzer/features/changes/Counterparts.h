// Pairs the requirements of two versions of the source, for `covpath compare`.
// It goes by the text, as a reader of the diff would.

#pragma once

#include "report/Comparison.h"

namespace covpath::changes {

/// Whether two of its files have one name, but not one text.
bool mayHoldTwoVersions(const store::Data &data);
bool differInSource(const graph::Project &a, const graph::Project &b);

/// Fills in the `counterparts` of each side.
void findCounterparts(report::Comparison &comparison);

} // namespace covpath::changes
