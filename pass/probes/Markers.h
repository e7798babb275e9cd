// The calls that stand for probes while the optimiser runs.
//
// A probe is a load, a branch and a cold call. Left in that form it would hold
// back inlining and most loop passes, so it stays one opaque call that touches
// no memory of the program's until the optimiser has finished.

#pragma once

#include "llvm/IR/IRBuilder.h"

namespace covpath::pass {

/// Records the id `base + number`. Where the optimiser has merged markers, any
/// operand may be a variable.
struct Marker {
  llvm::Value *base;
  llvm::Value *number = nullptr; ///< Null stands for 0.
  uint32_t ways = 1; ///< The number is less than this, unless this is 0.
  llvm::Value *frame = nullptr; ///< Null, or a coroutine's handle.
};

void emitMarker(llvm::IRBuilder<> &builder, const Marker &marker);

/// Records `id`, or `tailCallId` before a tail call that it would prevent.
void emitEndMarker(llvm::IRBuilder<> &builder, uint32_t id,
                   uint32_t tailCallId);

bool isMarker(const llvm::Instruction &instruction);
/// A constant number is added to the base.
Marker readMarker(const llvm::Instruction &marker);
/// Null unless the instruction is an end marker.
llvm::Value *tailCallIdOf(const llvm::Instruction &instruction);

bool hasMarkers(const llvm::Module &module);
/// No marker may be left.
void removeMarkerDeclarations(llvm::Module &module);

} // namespace covpath::pass
