// Writes tables of tests, by taking the subjects through all the stages.

#pragma once

#include "testgen/Generator.h"

namespace covpath::testgen {

/// Sets the generation's results and text, and the recipe by which that builds.
/// The pipeline must be built, and have subjects. It may refuse all of them.
Error generateTables(Pipeline &pipeline, const Editor *replaced,
                     const Callbacks &callbacks, Generation &generation,
                     Recipe &recipe);

} // namespace covpath::testgen
