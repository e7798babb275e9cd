// Lists a function's jumps, so that a `break`, `continue`, `goto` or bare
// `return` counts as a line although no node holds it.

#pragma once

#include "map/Plan.h"

namespace covpath::pass {

std::vector<format::Jump> listJumps(const llvm::Function &function,
                                    const SourceGraph &graph,
                                    llvm::ArrayRef<NodeSites> sites,
                                    SourceFiles &files);

} // namespace covpath::pass
