// Makes an input as simple as it can be while it still does its job.

#pragma once

#include "testgen/data/DataValue.h"

namespace covpath::testgen {

/// Says whether an input will do.
using InputTest = function_ref<bool(const DataValue &)>;

/// It tests at most `tries` inputs.
DataValue shrink(const Slot &arguments, DataValue input, size_t tries,
                 InputTest willDo);

} // namespace covpath::testgen
