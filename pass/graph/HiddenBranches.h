// Recognises the branches that clang makes on its own, and the stretch of code
// that each one governs. docs/graph.md lists the constructs.

#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Instructions.h"

#include <optional>

namespace covpath::pass {

/// The position of each block in its function. Clang emits the programmer's
/// code in source order.
class Layout {
public:
  explicit Layout(const llvm::Function &function);
  unsigned operator[](const llvm::BasicBlock *block) const {
    return positions.lookup(block);
  }

private:
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> positions;
};

/// The blocks between a hidden branch and the block where its arms meet.
struct Region {
  llvm::SmallVector<llvm::BasicBlock *, 4> blocks;
  llvm::BasicBlock *join = nullptr;
};

/// Whether `terminator` is a hidden branch, or the jump into a hidden loop.
bool startsHiddenBranch(const llvm::Instruction &terminator,
                        const Layout &layout);

/// Fails if the arms do not meet, if another way leads into them, or if they
/// hold an instruction that `mustBeSeen`.
std::optional<Region>
findRegion(llvm::Instruction &terminator, const Layout &layout,
           llvm::function_ref<bool(const llvm::Instruction &)> mustBeSeen);

/// Whether `terminator` tests a flag that says if an object needs destroying.
bool testsCleanupFlag(const llvm::Instruction &terminator);

/// For the test of a static's guard, the branch on `__cxa_guard_acquire` that
/// follows it. Null for anything else.
llvm::BranchInst *guardAcquireAfter(const llvm::Instruction &terminator);

/// The test for a wide `case 1 ... 500` of `choice` that `block` holds, if any.
llvm::BranchInst *wideCaseTest(const llvm::SwitchInst &choice,
                               llvm::BasicBlock &block);

} // namespace covpath::pass
