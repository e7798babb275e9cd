// Decides whether a call of a function can satisfy a path query.

#pragma once

#include "prove/Settings.h"
#include "scenario/Engines.h"

namespace covpath::prove {

/// Its proofs hold for any arguments and any memory. It refers to `data` and
/// `project`.
scenario::Prover makeScenarioProver(const store::Data &data,
                                    const graph::Project &project,
                                    ArrayRef<std::string> folders,
                                    Settings settings);

} // namespace covpath::prove
