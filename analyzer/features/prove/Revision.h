// Identifies the build of the prover, so that no other trusts its cached
// proofs.

#pragma once

#include <cstdint>

namespace covpath::prove {

/// A hash of the sources that a proof can depend on. The build works it out.
extern const uint64_t revision;

} // namespace covpath::prove
