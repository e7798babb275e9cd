// Shrunk inputs are full of zeros and repeats, for which many wrong
// answers are right. This makes their values small and distinct, where it can.

#pragma once

#include "testgen/data/TestCase.h"

namespace covpath::testgen {

/// `answerTo` gives nothing for an input that will not do.
DataValue
diversify(const Slot &arguments, DataValue input, Answer answer,
          function_ref<std::optional<Answer>(const DataValue &)> answerTo);

} // namespace covpath::testgen
