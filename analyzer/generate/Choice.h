// Picks the few inputs that become tests, and the failures that become
// findings.

#ifndef COVPATH_GENERATE_CHOICE_H
#define COVPATH_GENERATE_CHOICE_H

#include "generate/Search.h"

namespace covpath::generate {

/// The fewest and plainest that meet all that `inputs` do, each confirmed, in
/// the order of the goals.
std::vector<Probe> chooseTests(Prober &prober,
                               llvm::ArrayRef<signature::DataValue> inputs,
                               Allowance allowance);

/// Those that fail by themselves too, each with a plain input. A slow input is
/// no failure unless it outlasts the time limit.
std::vector<Probe> confirmFailures(Prober &prober,
                                   llvm::ArrayRef<Probe> failures);

} // namespace covpath::generate

#endif
