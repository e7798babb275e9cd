// Finds what the callers of some functions can pass.

#pragma once

#include "graph/Project.h"
#include "ir/Arguments.h"
#include "prove/Settings.h"

namespace covpath::prove {

/// One for each function. The bounds may be too wide, but never too narrow.
std::vector<ir::ArgumentBounds>
boundArguments(const store::Data &data, const graph::Project &project,
               ArrayRef<std::string> folders, const Settings &settings,
               ArrayRef<graph::CopyId> functions);

} // namespace covpath::prove
