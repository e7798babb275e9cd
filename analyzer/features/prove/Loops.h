// What a loop can change, and guesses about its turns. A wrong guess costs time
// or proofs, and never soundness.

#pragma once

#include "prove/Calls.h"

namespace covpath::prove {

/// Whether a counter, which has just had `turns` turns, is near its bound.
bool endsSoon(const llvm::Loop &loop, const ControlFlow &cfg,
              const Frame &frame, const logic::Terms &terms, unsigned turns);

/// For each phi of the header, what the loop compares it with or sets it to, as
/// far as `frame` knows that.
std::vector<SmallVector<Term, 2>>
boundsOf(const llvm::Loop &loop, const Frame &frame, Machine &machine);

/// Memory after any number of turns. `effects` must outlive the model, and gets
/// those of the loop's calls.
MemoryId afterTurns(const llvm::Loop &loop, const Frame &frame,
                    MemoryId version, Machine &machine, Calls &calls,
                    Effects &effects);

} // namespace covpath::prove
