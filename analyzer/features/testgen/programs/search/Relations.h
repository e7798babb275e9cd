// Finds the relations between fields that all of a program's examples keep.

#pragma once

#include "testgen/programs/search/Evidence.h"

namespace covpath::testgen::programs {

/// Adds to the form which numbers give the length of a text or of a list.
void findCounts(Evidence &evidence);

/// Adds which fields are sorted, distinct, less than a neighbour, or an index.
/// It needs the fields' counts and ranges.
void findOrders(Evidence &evidence);

} // namespace covpath::testgen::programs
