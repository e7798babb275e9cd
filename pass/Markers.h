// The calls that stand for probes while the optimiser runs.
//
// A probe is a load, a branch and a cold call. Left in that form it would hold
// back inlining and most loop passes, so it stays one opaque call that touches
// no memory of the program's until the optimiser has finished.

#ifndef COVPATH_PASS_MARKERS_H
#define COVPATH_PASS_MARKERS_H

#include "llvm/IR/IRBuilder.h"

namespace covpath::pass {

/// Records the id `base + number`. `frame` is null, or a coroutine's handle.
void emitMarker(llvm::IRBuilder<> &builder, uint32_t base,
                llvm::Value *number = nullptr, llvm::Value *frame = nullptr);

/// Records `id`, or `tailCallId` before a tail call that it would prevent.
void emitEndMarker(llvm::IRBuilder<> &builder, uint32_t id,
                   uint32_t tailCallId);

/// Replaces every marker with its probe. Returns whether there were any.
bool expandMarkers(llvm::Module &module);

} // namespace covpath::pass

#endif
