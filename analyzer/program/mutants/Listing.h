// Lists the mutants of a project's selected code.

#pragma once

#include "graph/Project.h"
#include "mutants/Mutants.h"

namespace covpath::mutants {

/// An analysis with the mutants in source order, all untested. Its caveats name
/// the code that has none.
Analysis listMutants(const store::Data &data, const graph::Project &project);

bool hasMutants(const store::Data &data);

} // namespace covpath::mutants
