// Makes an input as plain as it can be while it still does its job.

#ifndef COVPATH_GENERATE_SHRINKER_H
#define COVPATH_GENERATE_SHRINKER_H

#include "signature/DataValue.h"

namespace covpath::generate {

/// Says whether an input will do.
using InputTest = llvm::function_ref<bool(const signature::DataValue &)>;

/// It tests at most `tries` inputs.
signature::DataValue shrink(const signature::DataType &arguments,
                            signature::DataValue input, size_t tries,
                            InputTest willDo);

} // namespace covpath::generate

#endif
