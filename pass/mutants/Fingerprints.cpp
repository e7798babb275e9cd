// Hashes what a function does.

#include "mutants/Fingerprints.h"

#include "format/Files.h"
#include "support/Compat.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace covpath::pass {
namespace {

void fold(uint64_t &hash, uint64_t value) {
  hash = format::mix(hash + 1, value);
}

void fold(uint64_t &hash, const APInt &bits) {
  for (unsigned word = 0; word < bits.getNumWords(); ++word)
    fold(hash, bits.getRawData()[word]);
}

/// The type that an operation steps through or allocates, if it has one.
const Type *innerTypeOf(const User &step) {
  if (const auto *address = dyn_cast<GEPOperator>(&step))
    return address->getSourceElementType();
  const auto *local = dyn_cast<AllocaInst>(&step);
  return local ? local->getAllocatedType() : step.getType();
}

/// What tells two instructions of one opcode apart, beside their operands.
uint64_t variantOf(const Instruction &step) {
  if (const auto *test = dyn_cast<CmpInst>(&step))
    return test->getPredicate();
  if (const auto *update = dyn_cast<AtomicRMWInst>(&step))
    return update->getOperation();
  if (const auto *part = dyn_cast<ExtractValueInst>(&step))
    return part->getIndices().front();
  return step.getRawSubclassOptionalData();
}

} // namespace

uint64_t Fingerprints::ofType(const Type *type) {
  if (auto known = types.find(type); known != types.end())
    return known->second;
  uint64_t hash = type->getTypeID();
  fold(hash, type->isArrayTy() ? type->getArrayNumElements()
                               : type->getScalarSizeInBits());
  if (!type->isPointerTy())
    for (const Type *part : type->subtypes())
      fold(hash, ofType(part));
  return types[type] = hash;
}

void Fingerprints::addConstant(const Constant &constant, Definition &to) {
  fold(to.hash, format::mix(constant.getValueID(), ofType(constant.getType())));
  if (const auto *global = dyn_cast<GlobalValue>(&constant)) {
    // The name of a string literal depends on how many came before it.
    fold(to.hash, global->hasPrivateLinkage() ? definitionOf(*global).hash
                                              : xxHash64(global->getName()));
    to.uses.insert(global);
  } else if (const auto *integer = dyn_cast<ConstantInt>(&constant)) {
    fold(to.hash, integer->getValue());
  } else if (const auto *real = dyn_cast<ConstantFP>(&constant)) {
    fold(to.hash, real->getValue().bitcastToAPInt());
  } else if (const auto *data = dyn_cast<ConstantDataSequential>(&constant)) {
    fold(to.hash, xxHash64(data->getRawDataValues()));
  } else if (const auto *label = dyn_cast<BlockAddress>(&constant)) {
    const BasicBlock *block = label->getBasicBlock();
    fold(to.hash,
         std::distance(block->getParent()->begin(), block->getIterator()));
  } else {
    fold(to.hash, ofType(innerTypeOf(constant)));
    fold(to.hash, Operator::getOpcode(&constant));
    for (const Value *operand : constant.operand_values())
      addConstant(*cast<Constant>(operand), to);
  }
}

void Fingerprints::addCode(const Function &function, Definition &to) {
  DenseMap<const Value *, uint64_t> numbers;
  auto numberOf = [&](const Value *local) {
    return numbers.try_emplace(local, numbers.size()).first->second;
  };
  for (const Argument &argument : function.args())
    numberOf(&argument);
  for (const Instruction &step : instructions(function)) {
    if (isa<DbgInfoIntrinsic>(step))
      continue;
    for (uint64_t part :
         {numberOf(step.getParent()), numberOf(&step), variantOf(step),
          uint64_t{step.getOpcode()}, ofType(innerTypeOf(step))})
      fold(to.hash, part);
    for (const Value *operand : step.operand_values())
      if (const auto *constant = dyn_cast<Constant>(operand))
        addConstant(*constant, to);
      else if (const auto *code = dyn_cast<InlineAsm>(operand))
        fold(to.hash, xxHash64(code->getAsmString()));
      else
        fold(to.hash, numberOf(operand));
    fold(to.hash, step.isVolatile() ? 1 : 0);
  }
}

const Fingerprints::Definition &
Fingerprints::definitionOf(const GlobalValue &global) {
  auto [entry, isNew] = definitions.try_emplace(&global);
  Definition &own = entry->second;
  if (!isNew)
    return own;
  own.hash = global.hasPrivateLinkage() ? 0 : xxHash64(global.getName());
  fold(own.hash, global.getLinkage() * 2 + (global.isDSOLocal() ? 1 : 0));
  if (const auto *function = dyn_cast<Function>(&global)) {
    addCode(*function, own);
    return own;
  }
  // A variable's initial value, or an alias's target.
  for (const Value *operand : global.operand_values())
    addConstant(*cast<Constant>(operand), own);
  for (const User *user : global.users())
    if (const auto *step = dyn_cast<Instruction>(user);
        step && !global.isDeclaration() && !global.hasPrivateLinkage() &&
        startsWith(step->getFunction()->getName(), "__cxx_global_var_init"))
      own.uses.insert(step->getFunction());
  return own;
}

uint64_t Fingerprints::of(const GlobalValue &root, bool isDeep) {
  SetVector<const GlobalValue *> reached;
  reached.insert(&root);
  uint64_t sum = 0;
  for (size_t next = 0; next < reached.size(); ++next) {
    const Definition &definition = definitionOf(*reached[next]);
    sum += definition.hash;
    for (const GlobalValue *used : definition.uses)
      if (isDeep || !measured.contains(used))
        reached.insert(used);
  }
  return sum;
}

/// Virtual tables are left out. Which functions they lead to shows in a run.
uint64_t Fingerprints::ofExportedData(const Module &module) {
  uint64_t sum = 0;
  for (const GlobalVariable &variable : module.globals())
    if (variable.hasInitializer() && !variable.hasLocalLinkage() &&
        !variable.hasComdat() && !variable.hasAppendingLinkage() &&
        !variable.getInitializer()->isNullValue() &&
        !startsWith(variable.getName(), "_ZT"))
      sum += of(variable, /*isDeep=*/false);
  return sum;
}

} // namespace covpath::pass
