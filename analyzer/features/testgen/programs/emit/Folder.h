// Writes a program's tests into a folder. Nothing that a person wrote may be
// lost.

#pragma once

#include "testgen/programs/data/Input.h"

namespace covpath::testgen::programs {

/// Replaces the tests that an earlier call wrote, unless they have been edited.
/// Returns the name of each new input.
Expected<Texts> writeFolder(const std::string &folder, ArrayRef<Specimen> tests,
                            Notes &notes);

} // namespace covpath::testgen::programs
