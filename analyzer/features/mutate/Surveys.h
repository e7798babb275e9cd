// Runs each test once with no mutant, to learn which mutants it could kill.

#pragma once

#include "mutate/Study.h"
#include "mutate/TrialPool.h"

namespace covpath::mutate {

/// Takes from the ledger the surveys of the runs that the data holds.
void adoptSurveys(Study &study);

/// Surveys the tests that have no survey, or whose program or data has changed
/// since. The notes say if it cannot see all the files that they read.
Error surveyTests(Study &study, TrialPool &pool, Notes &notes);

} // namespace covpath::mutate
