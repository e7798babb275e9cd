// Proves which mutants no test could ever kill.

#pragma once

#include "graph/Project.h"
#include "mutants/Mutants.h"
#include "prove/Settings.h"

namespace covpath::prove {

/// Marks as equivalent those that have survived or were not reached, where it
/// can. With a budget of 0 it only applies earlier proofs. An audit also tries
/// the killed mutants, and returns any that it proves, with their reasons.
std::vector<mutants::Mutant>
proveEquivalents(const store::Data &data, const graph::Project &project,
                 ArrayRef<std::string> folders, const Settings &settings,
                 mutants::Mutants &mutants, Notes &notes);

} // namespace covpath::prove
