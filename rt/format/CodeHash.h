// Hashes what a definition in the IR does. Line numbers and the names of locals
// play no part.

#pragma once

#include "format/Files.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/xxhash.h"

#include <map>

namespace covpath::format {

class CodeHasher {
public:
  struct Definition {
    /// What it uses counts only by name.
    uint64_t hash = 0;
    llvm::SetVector<const llvm::GlobalValue *> uses;
  };

  CodeHasher() = default;
  /// Then a field's address counts by its offset, and not by its whole struct.
  explicit CodeHasher(const llvm::DataLayout &layout) : layout(&layout) {}

  const Definition &definitionOf(const llvm::GlobalValue &global) {
    auto [entry, isNew] = definitions.try_emplace(&global);
    Definition &own = entry->second;
    if (!isNew)
      return own;
    own.hash =
        global.hasPrivateLinkage() ? 0 : llvm::xxHash64(global.getName());
    fold(own.hash, global.getLinkage() * 2 + (global.isDSOLocal() ? 1 : 0));
    if (const auto *function = llvm::dyn_cast<llvm::Function>(&global)) {
      addCode(*function, own);
      return own;
    }
    if (const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global))
      fold(own.hash,
           variable->getAlignment() * 2 + (variable->isThreadLocal() ? 1 : 0));
    // A variable's initial value, or an alias's target.
    for (const llvm::Value *operand : global.operand_values())
      addConstant(*llvm::cast<llvm::Constant>(operand), own);
    return own;
  }

  uint64_t ofType(const llvm::Type *type) {
    if (auto known = types.find(type); known != types.end())
      return known->second;
    uint64_t hash = type->getTypeID();
    fold(hash, type->isArrayTy() ? type->getArrayNumElements()
                                 : type->getScalarSizeInBits());
    if (const auto *record = llvm::dyn_cast<llvm::StructType>(type);
        record && record->isPacked())
      fold(hash, 1);
    if (!type->isPointerTy())
      for (const llvm::Type *part : type->subtypes())
        fold(hash, ofType(part));
    return types[type] = hash;
  }

  /// `numberOf` stands for the function's arguments, blocks and instructions.
  void addStep(const llvm::Instruction &step,
               llvm::function_ref<uint64_t(const llvm::Value *)> numberOf,
               Definition &to) {
    for (uint64_t part :
         {numberOf(step.getParent()), numberOf(&step), variantOf(step),
          uint64_t{step.getOpcode()}, shapeOf(step)})
      fold(to.hash, part);
    for (const llvm::Value *operand : step.operand_values())
      if (const auto *constant = llvm::dyn_cast<llvm::Constant>(operand))
        addConstant(*constant, to);
      else if (const auto *code = llvm::dyn_cast<llvm::InlineAsm>(operand))
        fold(to.hash, mix(llvm::xxHash64(code->getAsmString()),
                          llvm::xxHash64(code->getConstraintString())));
      else
        fold(to.hash, numberOf(operand));
    if (const auto *phi = llvm::dyn_cast<llvm::PHINode>(&step))
      for (const llvm::BasicBlock *from : phi->blocks())
        fold(to.hash, numberOf(from));
    fold(to.hash, step.isVolatile() ? 1 : 0);
  }

  static void fold(uint64_t &hash, uint64_t value) {
    hash = mix(hash + 1, value);
  }

private:
  static void fold(uint64_t &hash, const llvm::APInt &bits) {
    for (unsigned word = 0; word < bits.getNumWords(); ++word)
      fold(hash, bits.getRawData()[word]);
  }

  /// Of the type that an operation steps through, allocates or gives.
  uint64_t shapeOf(const llvm::User &step) {
    if (const auto *local = llvm::dyn_cast<llvm::AllocaInst>(&step))
      return mix(ofType(local->getAllocatedType()), local->getAlign().value());
    const auto *address = llvm::dyn_cast<llvm::GEPOperator>(&step);
    if (!address || !layout)
      return ofType(address ? address->getSourceElementType() : step.getType());
    uint64_t hash = 0;
    for (auto at = llvm::gep_type_begin(address);
         at != llvm::gep_type_end(address); ++at) {
      const auto *index = llvm::dyn_cast<llvm::ConstantInt>(at.getOperand());
      if (index && at.isStruct())
        fold(hash, layout->getStructLayout(at.getStructType())
                       ->getElementOffset(index->getZExtValue()));
      else if (!index || !index->isZero())
        fold(hash, layout->getTypeAllocSize(at.getIndexedType()));
    }
    return hash;
  }

  template <typename T> static uint64_t ofNumbers(llvm::ArrayRef<T> numbers) {
    uint64_t hash = 0;
    for (T number : numbers)
      fold(hash, number);
    return hash;
  }

  /// What tells two instructions of one opcode apart, beside their operands.
  static uint64_t variantOf(const llvm::Instruction &step) {
    using llvm::dyn_cast;
    if (const auto *test = dyn_cast<llvm::CmpInst>(&step))
      return test->getPredicate();
    if (const auto *update = dyn_cast<llvm::AtomicRMWInst>(&step))
      return static_cast<uint64_t>(update->getOperation()) * 8 +
             static_cast<uint64_t>(update->getOrdering());
    if (const auto *load = dyn_cast<llvm::LoadInst>(&step))
      return static_cast<uint64_t>(load->getOrdering());
    if (const auto *store = dyn_cast<llvm::StoreInst>(&step))
      return static_cast<uint64_t>(store->getOrdering());
    if (const auto *part = dyn_cast<llvm::ExtractValueInst>(&step))
      return ofNumbers(part->getIndices());
    if (const auto *part = dyn_cast<llvm::InsertValueInst>(&step))
      return ofNumbers(part->getIndices());
    if (const auto *shuffle = dyn_cast<llvm::ShuffleVectorInst>(&step))
      return ofNumbers(shuffle->getShuffleMask());
    return step.getRawSubclassOptionalData();
  }

  void addConstant(const llvm::Constant &constant, Definition &to) {
    fold(to.hash, mix(constant.getValueID(), ofType(constant.getType())));
    if (const auto *global = llvm::dyn_cast<llvm::GlobalValue>(&constant)) {
      // The name of a string literal depends on how many came before it.
      fold(to.hash, global->hasPrivateLinkage()
                        ? definitionOf(*global).hash
                        : llvm::xxHash64(global->getName()));
      to.uses.insert(global);
    } else if (const auto *integer =
                   llvm::dyn_cast<llvm::ConstantInt>(&constant)) {
      fold(to.hash, integer->getValue());
    } else if (const auto *real = llvm::dyn_cast<llvm::ConstantFP>(&constant)) {
      fold(to.hash, real->getValue().bitcastToAPInt());
    } else if (const auto *data =
                   llvm::dyn_cast<llvm::ConstantDataSequential>(&constant)) {
      fold(to.hash, llvm::xxHash64(data->getRawDataValues()));
    } else if (const auto *label =
                   llvm::dyn_cast<llvm::BlockAddress>(&constant)) {
      const llvm::BasicBlock *block = label->getBasicBlock();
      fold(to.hash,
           std::distance(block->getParent()->begin(), block->getIterator()));
    } else {
      fold(to.hash, shapeOf(constant));
      fold(to.hash, llvm::Operator::getOpcode(&constant));
      for (const llvm::Value *operand : constant.operand_values())
        addConstant(*llvm::cast<llvm::Constant>(operand), to);
    }
  }

  void addCode(const llvm::Function &function, Definition &to) {
    llvm::DenseMap<const llvm::Value *, uint64_t> numbers;
    auto numberOf = [&](const llvm::Value *local) {
      return numbers.try_emplace(local, numbers.size()).first->second;
    };
    for (const llvm::Argument &argument : function.args())
      numberOf(&argument);
    for (const llvm::Instruction &step : llvm::instructions(function))
      if (!llvm::isa<llvm::DbgInfoIntrinsic>(step))
        addStep(step, numberOf, to);
  }

  const llvm::DataLayout *layout = nullptr;
  std::map<const llvm::GlobalValue *, Definition> definitions;
  llvm::DenseMap<const llvm::Type *, uint64_t> types;
};

} // namespace covpath::format
