// Lists the functions of which the compiler made no code, since nothing that it
// compiled uses them: inline and static functions, and templates.

#pragma once

#include "graph/Selector.h"

namespace covpath::graph {

/// Each has one node, and no copy. Only the files that `selector` admits count.
std::vector<Function> listUnused(const store::Data &data, Files &files,
                                 Selector &selector, Notes &notes);

} // namespace covpath::graph
