// Finds what holds at the start of each later turn of a loop.

#pragma once

#include "logic/Solver.h"
#include "prove/Flow.h"

namespace covpath::prove {

/// A truth value over the phis of `turn.start`, proved by induction.
Term findInvariant(const GeneralTurn &turn, logic::Terms &terms,
                   logic::Solver &solver, function_ref<bool()> givesUp);

} // namespace covpath::prove
