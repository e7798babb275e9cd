// Follows a pointer parameter through a function in SSA form.

#include "testgen/subject/PointerUses.h"

#include "ir/Libc.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

bool meetsZero(const Value &value) {
  return any_of(value.users(), [](const User *user) {
    if (const auto *test = dyn_cast<ICmpInst>(user))
      return test->isEquality() && isa<Constant>(test->getOperand(1)) &&
             cast<Constant>(test->getOperand(1))->isNullValue();
    return isa<CastInst>(user) && meetsZero(*user);
  });
}

} // namespace

bool PointerUses::meets(const PointerUses &other) const {
  return any_of(partners,
                [&](const Value *one) { return other.seen.contains(one); });
}

void PointerUses::addPartner(const User &user, const Value &own) {
  partners.insert(user.getOperand(user.getOperand(0) == &own ? 1 : 0));
}

void PointerUses::followCall(const CallBase &call, const Value &pointer) {
  StringRef name = call.getCalledOperand()->getName();
  if (const auto *copy = dyn_cast<MemIntrinsic>(&call)) {
    const auto *size = dyn_cast<ConstantInt>(copy->getLength());
    isIndexed |= !size || size->getZExtValue() > elementSize;
    return;
  }
  isPassedOn = true;
  using ir::LibcFunction;
  LibcFunction callee = ir::libcFunction(name);
  isSearched |= callee.is(LibcFunction::FindsLetter);
  bool isCopiedTo = callee.operation == LibcFunction::Copy &&
                    call.getArgOperand(0) == &pointer;
  seeksZero |= callee.is(LibcFunction::NeedsZero) && !isCopiedTo;
}

void PointerUses::follow(const Value &pointer, bool isInside) {
  if (!seen.insert(&pointer).second)
    return;
  for (const User *user : pointer.users()) {
    if (const auto *step = dyn_cast<GetElementPtrInst>(user)) {
      const auto *first = dyn_cast<Constant>(step->getOperand(1));
      isIndexed |= !isInside && !(first && first->isNullValue());
      if (!isInside)
        indexes.insert(coreOf(step->getOperand(1)));
      follow(*step, isInside || step->getNumIndices() > 1);
    } else if (const auto *test = dyn_cast<ICmpInst>(user)) {
      if (test->isRelational() || isa<PHINode>(pointer))
        addPartner(*test, pointer);
    } else if (Operator::getOpcode(user) == Instruction::Sub) {
      addPartner(*user, pointer);
    } else if (isa<PHINode, SelectInst, BitCastInst, PtrToIntInst>(user)) {
      follow(*user, isInside);
    } else if (isa<LoadInst>(user)) {
      seeksZero |= meetsZero(*user);
    } else if (const auto *store = dyn_cast<StoreInst>(user)) {
      isPassedOn |= !isInside && store->getValueOperand() == &pointer;
    } else if (const auto *call = dyn_cast<CallBase>(user); call && !isInside) {
      followCall(*call, pointer);
    }
  }
}

const Value *coreOf(const Value *number) {
  const auto *step = dyn_cast<Instruction>(number);
  bool isShifted =
      step &&
      is_contained({Instruction::Add, Instruction::Sub}, step->getOpcode()) &&
      isa<ConstantInt>(step->getOperand(1));
  return isShifted || isa<CastInst>(number) ? coreOf(step->getOperand(0))
                                            : number;
}

const BinaryOperator *productIn(const Value *index) {
  const auto *step = dyn_cast<BinaryOperator>(coreOf(index));
  if (!step || step->getOpcode() != Instruction::Add)
    return step && step->getOpcode() == Instruction::Mul ? step : nullptr;
  const BinaryOperator *left = productIn(step->getOperand(0));
  return left ? left : productIn(step->getOperand(1));
}

bool limitsOneOf(const Argument &number, ArrayRef<const Value *> indexes) {
  return any_of(
      instructions(*number.getParent()), [&](const Instruction &step) {
        const auto *test = dyn_cast<ICmpInst>(&step);
        if (!test || !test->isRelational() || !test->isStrictPredicate())
          return false;
        unsigned low = ICmpInst::isLT(test->getPredicate()) ? 0 : 1;
        return coreOf(test->getOperand(1 - low)) == &number &&
               is_contained(indexes, coreOf(test->getOperand(low)));
      });
}

} // namespace covpath::testgen
