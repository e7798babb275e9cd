// Adds a function's probes, and the arithmetic that numbers its steps.

#ifndef COVPATH_PASS_PROBES_H
#define COVPATH_PASS_PROBES_H

#include "Plan.h"

namespace covpath::pass {

void addProbes(llvm::Function &function, const Plan &plan);

} // namespace covpath::pass

#endif
