// Guesses about loops. A wrong guess costs time or proofs, and never soundness.

#pragma once

#include "prove/Machine.h"

namespace covpath::prove {

/// Whether a counter, which has just had `turns` turns, is near its bound.
bool endsSoon(const llvm::Loop &loop, const ControlFlow &cfg,
              const Frame &frame, const logic::Terms &terms, unsigned turns);

/// For each phi of the header, what the loop compares it with or sets it to, as
/// far as `frame` knows that.
std::vector<SmallVector<Term, 2>>
boundsOf(const llvm::Loop &loop, const Frame &frame, Machine &machine);

} // namespace covpath::prove
