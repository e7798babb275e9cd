// Adds to a function the variables that count its visits to a query's points.

#pragma once

#include "prove/Program.h"
#include "scenario/Engines.h"

namespace covpath::prove {

/// The only node that is left. It runs if the call can end here, and has done
/// what is asked.
inline constexpr uint32_t acceptingNode = 0;

/// Returns a version of the function that the program does not call; or null,
/// if it cannot make one.
llvm::Function *addMonitor(Program &program, const graph::Project &project,
                           SymbolId function,
                           const scenario::Question &question);

} // namespace covpath::prove
