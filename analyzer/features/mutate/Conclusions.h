// Turns what a study knows into each mutant's status.

#pragma once

#include "mutate/Study.h"

namespace covpath::mutate {

/// If it `isNarrowed`, a test that reaches none of the mutants is not idle.
mutants::Analysis conclude(const Study &study, bool isNarrowed);

} // namespace covpath::mutate
