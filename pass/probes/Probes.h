// Adds a function's probes, and the arithmetic that numbers its steps.

#pragma once

#include "map/Plan.h"

namespace covpath::pass {

void addProbes(llvm::Function &function, const Plan &plan);

} // namespace covpath::pass
