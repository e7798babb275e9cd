// Finds the code that leaves a scope or a function on the programmer's behalf.
//
// A jump out of a scope with cleanups stores a number in a slot and runs the
// cleanups, which all such jumps share. A switch on the slot then finishes it.

#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instructions.h"

namespace covpath::pass {

class ScopeExits {
public:
  explicit ScopeExits(llvm::Function &function);

  /// Whether `instruction` is part of leaving a scope, or of the block that
  /// all returns share.
  bool contains(const llvm::Instruction &instruction) const;

  /// Whether a jump is under way at `instruction`, so that it is shared.
  bool isMidJump(const llvm::Instruction &instruction) const {
    return midJump.contains(&instruction);
  }
  bool isCleanupSwitch(const llvm::Instruction &instruction) const {
    return switches.contains(&instruction);
  }
  /// The slot, or one of the phis that stand for it in a coroutine.
  bool isSlot(const llvm::Value *value) const { return slots.contains(value); }
  bool setsSlot(const llvm::Instruction &instruction) const;

private:
  void addSwitch(llvm::SwitchInst &choice);
  bool addSlot(const llvm::Value *value);
  void addReturn(const llvm::ReturnInst &ret);
  bool isImplicitDestructorCall(const llvm::CallBase &call) const;
  bool isCleanupFunctionCall(const llvm::CallBase &call) const;

  llvm::DenseSet<const llvm::Value *> slots;
  llvm::DenseSet<const llvm::Instruction *> switches, midJump, epilogue;
  const llvm::ReturnInst *lastReturn = nullptr;
};

} // namespace covpath::pass
