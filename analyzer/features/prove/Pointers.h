// What the IR of one function shows about its pointers.

#pragma once

#include "format/Outline.h"
#include "support/Support.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instructions.h"

namespace covpath::prove {

/// The address that a plain store, copy or fill writes to; or null.
const llvm::Value *plainTarget(const llvm::Instruction &instruction);

/// Whether an instruction that is no `asFunctionCall` may change any memory, or
/// let another thread's changes be seen.
bool doesAnything(const llvm::Instruction &instruction);

/// What is left of a pointer without its fields and subscripts, and where
/// `size` bytes at the pointer lie from there.
std::pair<const llvm::Value *, format::outline::Extent>
splitAddress(const llvm::Value &pointer, uint64_t size,
             const llvm::DataLayout &layout);

/// Whether C's rules keep two accesses apart. The compiler gives an access a
/// tag only if it applies those rules itself. Either tag may be null.
bool haveDistinctTypes(const llvm::MDNode *tag, const llvm::MDNode *other);

/// From when on other code may have the address of a local.
class Escapes {
public:
  /// In a function that is `reentered` by `longjmp`, order tells nothing.
  Escapes(const llvm::AllocaInst &local, bool reentered);

  /// Whether the local is only ever read and written where it stands.
  bool never() const { return uses.empty(); }
  /// Whether it may have escaped by the end of an instruction of its function.
  bool by(const llvm::Instruction &instruction) const;

  const llvm::Function &function;

private:
  void findUses(const llvm::Value &address);

  SmallVector<const llvm::Instruction *, 2> uses;
  llvm::DenseSet<const llvm::BasicBlock *> laterBlocks;
  bool reentered;
};

} // namespace covpath::prove
