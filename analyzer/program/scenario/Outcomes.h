// Finds the edges that stand for an outcome of a line, such as `true` or `case
// 3`.

#pragma once

#include "scenario/Query.h"

namespace covpath::scenario {

/// In the order in which they stand on the line.
std::vector<NodeId> decisionsOn(const graph::Function &function,
                                const graph::Location &line);

/// Sets the outcome of a probe that has its line, and returns that as a clause.
/// `number` picks one of the line's decisions, from 1. With 0, it is the whole
/// condition of the line's first `if`, loop or `?:`.
Expected<std::string> setOutcome(const graph::Project &project, uint32_t number,
                                 StringRef outcome, Probe &probe);

} // namespace covpath::scenario
