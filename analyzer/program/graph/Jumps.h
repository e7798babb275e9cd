// Finds the lines of a function that hold only a `break`, `continue`, `goto` or
// `return`, and where in its graph each lies.

#pragma once

#include "graph/Copies.h"

namespace covpath::graph {

/// The function must have its nodes and lines, and its files their texts.
void addJumps(Function &function, ArrayRef<Copy> copies, Files &files,
              Notes &notes);

} // namespace covpath::graph
