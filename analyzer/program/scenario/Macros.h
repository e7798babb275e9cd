// Expands the macros without arguments that a condition names.

#pragma once

#include "graph/Project.h"

namespace covpath::scenario {

/// It takes them from the files that the map was compiled from, and knows a few
/// standard ones. A macro with several definitions is an error, since it does
/// not know which one was in force.
Expected<std::string> expandMacros(const store::Data &data,
                                   const graph::Project &project, MapId map,
                                   StringRef condition);

} // namespace covpath::scenario
