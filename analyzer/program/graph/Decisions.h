// Words a function's decisions and their outcomes in the source's terms.

#pragma once

#include "graph/Function.h"

namespace covpath::graph {

/// Fills in the conditions, outcomes and clauses of `function` from one of its
/// copies. The texts of its files must be loaded.
void describeDecisions(Function &function, const format::Function &copy,
                       const Files &files);

} // namespace covpath::graph
