// Reads the points of a query as people write them.
//
//     [FILE:]LINE[.DECISION] [OUTCOME] [xN | xN..M | xN..] [if EXPRESSION]
//
// In the place of the line, [FUNCTION:]`TEXT`[@I/N] means the one line of the
// function that has this text, or the Ith of the N that do. That form survives
// edits.

#pragma once

#include "scenario/Query.h"

namespace covpath::scenario {

/// By any of its names, by its id, or as FILE:NAME.
Expected<FunctionId> findFunction(const graph::Project &project,
                                  StringRef name);
/// The shortest name by which that finds it.
std::string nameOf(const graph::Project &project, FunctionId function);

/// An error names the point, and the nearest choices.
Expected<Query> makeQuery(const store::Data &data,
                          const graph::Project &project, FunctionId function,
                          ArrayRef<std::string> points, bool isOrdered);

/// The point with its line given by its text.
std::string anchoredText(const graph::Project &project, const Query &query,
                         const Point &point);

/// The probes of all points without a condition that a function can have.
std::vector<Probe> plainProbesOf(const graph::Project &project,
                                 FunctionId function);

} // namespace covpath::scenario
