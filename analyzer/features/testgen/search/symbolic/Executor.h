// Executes the bitcode on terms, along the path of a real run.
//
// The run's events give each value's real bits. So whatever is not modelled, or
// is modelled wrongly, simply counts as that constant.

#pragma once

#include "testgen/execute/Runner.h"
#include "testgen/search/symbolic/PathCondition.h"

namespace covpath::testgen {

/// The runner's latest call must have traced the path condition's input.
void execute(const Runner &runner, PathCondition &path);

} // namespace covpath::testgen
