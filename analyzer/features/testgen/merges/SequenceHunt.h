// Looks for sequences of public calls that show a conflict.

#pragma once

#include "testgen/merges/Libraries.h"

namespace covpath::testgen::merges {

/// Adds to the study's result. Returns a test for each new conflict that has
/// one; it expects the value that the merge has lost.
Expected<std::vector<sequences::NamedTest>>
huntWithSequences(Study &study, const Libraries &libraries);

} // namespace covpath::testgen::merges
