// Finds what holds at the start of each later turn of a loop.

#pragma once

#include "logic/Solver.h"
#include "prove/Flow.h"

namespace covpath::prove {

/// A truth value over the phis of `turn.start`, proved by induction. If it
/// `counts`, it also says how far each phi has moved beside one that moves by a
/// fixed step.
Term findInvariant(const GeneralTurn &turn, logic::Terms &terms,
                   logic::Solver &solver, bool counts,
                   function_ref<bool()> givesUp);

} // namespace covpath::prove
