// Decides whether mutants of one compiled function are equivalent to it.
//
// For each mutant, the function gets some new nodes that run only if the mutant
// makes a difference. The question is then the usual one, whether a path can
// run, and the answer is kept as a finding like any other.

#pragma once

#include "prove/Paths.h"

namespace covpath::prove {

/// Why a mutant is equivalent. Each implies the next.
enum class Equivalence : uint8_t {
  NeverRuns,
  NeverDiffers, ///< Its value is always the original's.
  NeverMatters, ///< Where its value differs, the function does the same.
  NeverUsed     ///< That is so because nothing reads the value.
};

/// The path of a finding about a mutant. Only a `isThorough` attempt looks into
/// the turns of loops.
std::vector<uint32_t> mutantPath(uint32_t site, uint32_t mutation,
                                 bool isThorough);
bool isMutantPath(ArrayRef<uint32_t> path);
/// Of such a finding, if it is infeasible.
Equivalence equivalenceOf(const format::Finding &finding);

/// Sets the verdict of each finding. They are all about one function.
Work proveMutants(PathProver &prover, SymbolId symbol,
                  ArrayRef<format::Site> sites,
                  std::vector<format::Finding> &findings);

} // namespace covpath::prove
