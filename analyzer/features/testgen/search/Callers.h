// Keeps a function's inputs to what its callers can pass.

#pragma once

#include "testgen/data/DataValue.h"

namespace covpath::testgen {

bool isPassable(const Signature &signature, const DataValue &input);

/// Changes as few arguments as it can. The result may still not be passable.
DataValue nearestPassable(const Signature &signature, const DataValue &input);

} // namespace covpath::testgen
