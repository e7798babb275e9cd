// Runs the project's own test programs in each version. They join functions in
// ways that only the project knows.

#pragma once

#include "testgen/merges/Study.h"

namespace covpath::testgen::merges {

/// Adds to the study's result.
void compareOwnTests(Study &study, const process::Confinement &confinement);

} // namespace covpath::testgen::merges
