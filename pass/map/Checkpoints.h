// Chooses the nodes at which a running call records a step.

#pragma once

#include "format/Map.h"

namespace covpath::pass {

/// A crash can lose at most this many nodes of each running call.
inline constexpr uint32_t maxStepLength = 16;

/// Adds checkpoints until every cycle holds one, no step is too long, and the
/// steps that lead to any node are few.
void addCheckpoints(std::vector<format::Node> &nodes);

} // namespace covpath::pass
