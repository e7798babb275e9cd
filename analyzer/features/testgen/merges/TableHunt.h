// Looks for single calls that show a conflict. It can solve for a rare input,
// which the search for sequences cannot.

#pragma once

#include "testgen/merges/Study.h"

namespace covpath::testgen::merges {

/// The pipelines' subjects must be the same in each version. It adds to the
/// study's result, and returns the tests that expect what the merge has lost.
Expected<std::vector<SubjectTable>> huntWithTables(Study &study);

/// Leaves in each pipeline the subjects that are wanted, and that all four call
/// alike. The others of those that are wanted go into the result.
void keepSharedSubjects(Study &study, function_ref<bool(StringRef)> isPublic);

} // namespace covpath::testgen::merges
