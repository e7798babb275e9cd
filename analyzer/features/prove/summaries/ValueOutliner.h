// Adds to an outline how values pass between functions and variables.

#pragma once

#include "prove/Pointers.h"
#include "prove/summaries/Outliner.h"

#include "llvm/IR/Dominators.h"

namespace covpath::prove {

/// It follows constants, and the addresses of functions. Once the address of a
/// variable is used as a value, that variable is exposed.
class ValueOutliner {
public:
  using ValueId = outline::ValueId;

  ValueOutliner(outline::Outline &result, ArrayRef<llvm::GlobalValue *> globals,
                const llvm::DataLayout &layout);

  /// Nothing for a declaration that was added after the module was read.
  std::optional<uint32_t> numberOf(const llvm::GlobalValue &global) const;
  uint64_t sizeOf(llvm::Type *type) const;

  /// Call it before asking about a prepared function's values.
  void enter(llvm::Function &function);

  ValueId add() { return ValueId{result.valueCount++}; }
  ValueId of(const llvm::Value &value);
  /// It also uses a test for null that was made on the way to the block.
  ValueId at(const llvm::Value &value, const llvm::BasicBlock &block);
  void flow(ValueId from, ValueId to, outline::Conversion conversion = {});
  void escape(const llvm::Value &value);

  ValueId load(const llvm::Value &pointer, uint64_t size,
               outline::Access::Kind kind);
  /// A null `value` stands for any bytes.
  void store(const llvm::Value &pointer, uint64_t size,
             const llvm::Value *value, const llvm::BasicBlock &block);

private:
  ValueId ofConstant(const llvm::Constant &constant);
  ValueId ofInstruction(const llvm::Instruction &step);
  ValueId ofAddress(const llvm::Value &pointer);
  ValueId seeded(bool isAddress, uint64_t first, uint64_t count = 1);
  std::optional<outline::Access> accessAt(const llvm::Value &pointer,
                                          uint64_t size);

  outline::Outline &result;
  const llvm::DataLayout &layout;
  llvm::DenseMap<const llvm::GlobalValue *, uint32_t> numbers;
  llvm::DenseMap<const llvm::Value *, ValueId> constants, locals;
  llvm::DominatorTree dominators;
  /// For each pointer, the edges on which it has been found not to be null.
  llvm::DenseMap<const llvm::Value *, SmallVector<llvm::BasicBlockEdge, 1>>
      tests;
  std::map<std::tuple<uint32_t, outline::Extent, outline::Access::Kind>,
           ValueId>
      loads;
};

} // namespace covpath::prove
