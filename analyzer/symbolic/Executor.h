// Executes the bitcode on terms, along the path of a real run.
//
// The run's events give each value's real bits. So whatever is not modelled, or
// is modelled wrongly, simply counts as that constant.

#ifndef COVPATH_SYMBOLIC_EXECUTOR_H
#define COVPATH_SYMBOLIC_EXECUTOR_H

#include "harness/Runner.h"
#include "symbolic/Trail.h"

namespace covpath::symbolic {

/// The runner's latest call must have traced the trail's input.
void execute(const harness::Runner &runner, Trail &trail);

} // namespace covpath::symbolic

#endif
