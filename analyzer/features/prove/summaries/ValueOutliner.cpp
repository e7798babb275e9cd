// Adds to an outline how values pass between functions and variables.

#include "prove/summaries/ValueOutliner.h"

#include "ir/Arithmetic.h"
#include "prove/Prepare.h"
#include "prove/summaries/ValueSet.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace covpath::prove {

using outline::Access, outline::Conversion, outline::ValueId;

ValueOutliner::ValueOutliner(outline::Outline &result,
                             ArrayRef<GlobalValue *> globals,
                             const DataLayout &layout)
    : result(result), layout(layout) {
  for (auto [index, global] : enumerate(globals))
    numbers[global] = index;
}

std::optional<uint32_t>
ValueOutliner::numberOf(const GlobalValue &global) const {
  auto found = numbers.find(&global);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

uint64_t ValueOutliner::sizeOf(Type *type) const {
  TypeSize size = layout.getTypeStoreSize(type);
  return size.isScalable() ? 0 : size.getFixedValue();
}

void ValueOutliner::enter(Function &function) {
  locals.clear();
  tests.clear();
  dominators.recalculate(function);
  for (const BasicBlock &block : function) {
    const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    const auto *test = branch && branch->isConditional()
                           ? dyn_cast<ICmpInst>(branch->getCondition())
                           : nullptr;
    if (test && test->isEquality() &&
        isa<ConstantPointerNull>(test->getOperand(1)))
      tests[test->getOperand(0)].emplace_back(
          &block, branch->getSuccessor(test->isTrueWhenEqual() ? 1 : 0));
  }
}

void ValueOutliner::flow(ValueId from, ValueId to, Conversion conversion) {
  result.flows.push_back({from, to, conversion});
}

ValueId ValueOutliner::seeded(bool isAddress, uint64_t first, uint64_t count) {
  ValueId value = add();
  for (uint64_t index = 0; index < count; ++index)
    result.seeds.push_back({value, isAddress, first + index});
  return value;
}

void ValueOutliner::escape(const Value &value) {
  if (isa<ConstantData>(value) ||
      !(isa<Constant>(value) || value.getType()->isPointerTy()))
    return;
  if (ValueId lost = of(value); lost >= ValueId::FirstOwn)
    flow(lost, ValueId::Escaped);
}

ValueId ValueOutliner::ofAddress(const Value &pointer) {
  const Value &base = *splitAddress(pointer, 0, layout).first;
  escape(base);
  return of(base) == ValueId::NonZero ? ValueId::NonZero : ValueId::Any;
}

ValueId ValueOutliner::ofConstant(const Constant &constant) {
  if (isa<ConstantPointerNull>(constant))
    return seeded(false, 0);
  if (const auto *number = dyn_cast<ConstantInt>(&constant))
    return ir::widthOf(*number->getType()) != 0
               ? seeded(false, number->getZExtValue())
               : ValueId::Any;
  if (const auto *global = dyn_cast<GlobalValue>(&constant)) {
    std::optional<uint32_t> number = numberOf(*global);
    if (!number || !isa<GlobalVariable>(global))
      return number ? seeded(true, *number) : ValueId::Any;
    result.symbols[*number].isExposed = true;
    return global->hasExternalWeakLinkage() ? ValueId::Any : ValueId::NonZero;
  }
  if (!isa<BlockAddress>(constant))
    for (const Value *operand : constant.operand_values())
      escape(*operand);
  return isa<GEPOperator>(constant) ? ofAddress(constant) : ValueId::Any;
}

ValueId ValueOutliner::ofInstruction(const Instruction &step) {
  const Type &type = *step.getType();
  if (const auto *read = dyn_cast<LoadInst>(&step); read && read->isSimple()) {
    ValueId value =
        load(*read->getPointerOperand(), sizeOf(read->getType()),
             type.isPointerTy() ? Access::LoadPointer : Access::LoadNumber);
    return type.isIntOrPtrTy() && !type.isIntegerTy(1) ? value : ValueId::Any;
  }
  if (!type.isIntOrPtrTy() || (type.isIntegerTy() && ir::widthOf(type) == 0))
    return ValueId::Any;
  if (isa<AllocaInst>(step))
    return ValueId::NonZero;
  if (isa<GetElementPtrInst>(step))
    return ofAddress(step);
  if (asFunctionCall(step))
    return add();
  if (isa<PHINode, SelectInst>(step)) {
    ValueId value = locals[&step] = add();
    const auto *phi = dyn_cast<PHINode>(&step);
    for (const Use &operand : drop_begin(step.operands(), phi ? 0 : 1))
      flow(at(*operand,
              phi ? *phi->getIncomingBlock(operand) : *step.getParent()),
           value);
    return value;
  }
  if (isa<ZExtInst, SExtInst, TruncInst>(step) &&
      ir::widthOf(*step.getOperand(0)->getType()) != 0) {
    ValueId value = add();
    flow(of(*step.getOperand(0)), value,
         {isa<SExtInst>(step) ? Conversion::SignExtend : Conversion::Resize,
          static_cast<uint8_t>(ir::widthOf(*step.getOperand(0)->getType())),
          static_cast<uint8_t>(ir::widthOf(type))});
    return value;
  }
  bool isMask = step.getOpcode() == Instruction::And;
  if (isMask || step.getOpcode() == Instruction::URem)
    if (const auto *by = dyn_cast<ConstantInt>(step.getOperand(1));
        by && !by->isZero() && !by->uge(ValueSet::maxNumbers))
      return seeded(false, 0, by->getZExtValue() + (isMask ? 1 : 0));
  return ValueId::Any;
}

ValueId ValueOutliner::of(const Value &value) {
  const auto *constant = dyn_cast<Constant>(&value);
  DenseMap<const Value *, ValueId> &known = constant ? constants : locals;
  if (auto found = known.find(&value); found != known.end())
    return found->second;
  ValueId id = ValueId::Any;
  if (constant)
    id = ofConstant(*constant);
  else if (const auto *step = dyn_cast<Instruction>(&value))
    id = ofInstruction(*step);
  else if (isa<Argument>(value))
    id = add();
  return known[&value] = id;
}

ValueId ValueOutliner::at(const Value &value, const BasicBlock &block) {
  ValueId anywhere = of(value);
  if (none_of(tests.lookup(&value), [&](const BasicBlockEdge &edge) {
        return dominators.dominates(edge, &block);
      }))
    return anywhere;
  ValueId tested = add();
  flow(anywhere, tested, {Conversion::DropZero});
  return tested;
}

std::optional<Access> ValueOutliner::accessAt(const Value &pointer,
                                              uint64_t size) {
  auto [base, extent] = splitAddress(pointer, size, layout);
  if (const auto *variable = dyn_cast<GlobalVariable>(base))
    return Access{Access::Store, *numberOf(*variable), extent};
  if (isa<Constant>(base))
    escape(*base);
  return std::nullopt;
}

ValueId ValueOutliner::load(const Value &pointer, uint64_t size,
                            Access::Kind kind) {
  std::optional<Access> access = accessAt(pointer, size);
  if (!access)
    return ValueId::Any;
  auto [entry, isNew] =
      loads.try_emplace({access->variable, access->extent, kind});
  if (isNew)
    result.accesses.push_back(
        {kind, access->variable, access->extent, entry->second = add()});
  return entry->second;
}

void ValueOutliner::store(const Value &pointer, uint64_t size,
                          const Value *value, const BasicBlock &block) {
  std::optional<Access> access = accessAt(pointer, size);
  if (access && value)
    access->value = at(*value, block);
  if (access)
    result.accesses.push_back(*access);
  else if (value)
    escape(*value);
}

} // namespace covpath::prove
