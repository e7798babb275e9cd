// Finds which tests cover which requirements.

#pragma once

#include "coverage/Coverage.h"

namespace covpath::criteria {

Coverage measure(const store::Data &data, const graph::Project &project,
                 const suite::Tests &tests, const Criterion &criterion);

} // namespace covpath::criteria
