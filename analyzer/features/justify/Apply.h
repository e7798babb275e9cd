// Excludes the open requirements that users have justified.

#pragma once

#include "justify/Justifications.h"
#include "report/Results.h"

namespace covpath::justify {

/// One that a test contradicts, or that matches nothing, excludes nothing and
/// goes into `Coverage::faultyJustifications`. If the project `isNarrowed`, one
/// outside its functions is passed over.
void applyJustifications(ArrayRef<Justification> all,
                         const graph::Project &project,
                         const suite::Tests &tests, bool isNarrowed,
                         Coverage &coverage);

} // namespace covpath::justify
