// What the IR of one function shows about its pointers.

#include "prove/Pointers.h"

#include "prove/Prepare.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <numeric>

using namespace llvm;

namespace covpath::prove {
namespace {

/// The type of an access, and then each more general one up to its language's
/// root. Empty if the tag has a form that is not known.
SmallVector<const MDNode *, 4> ancestryOf(const MDNode *tag) {
  auto parentOf = [](const MDNode &node) {
    return node.getNumOperands() < 2 ? nullptr
                                     : dyn_cast<MDNode>(node.getOperand(1));
  };
  SmallVector<const MDNode *, 4> types;
  for (const MDNode *type = tag ? parentOf(*tag) : nullptr; type;
       type = parentOf(*type)) {
    if (type->getNumOperands() == 0 || !isa<MDString>(type->getOperand(0)))
      return {};
    types.push_back(type);
  }
  return types;
}

} // namespace

const Value *plainTarget(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return store->isSimple() ? store->getPointerOperand() : nullptr;
  const auto *block = dyn_cast<MemIntrinsic>(&instruction);
  return block && !block->isVolatile() ? block->getRawDest() : nullptr;
}

bool doesAnything(const Instruction &instruction) {
  if (plainTarget(instruction))
    return false;
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return !intrinsic->isAssumeLikeIntrinsic() && intrinsic->mayWriteToMemory();
  if (const auto *call = dyn_cast<CallBase>(&instruction))
    return !isArbitraryValue(*call);
  return instruction.isAtomic() || instruction.mayWriteToMemory();
}

std::pair<const Value *, format::outline::Extent>
splitAddress(const Value &pointer, uint64_t size, const DataLayout &layout) {
  format::outline::Extent extent{0, 0, size};
  const Value *base = &pointer;
  while (const auto *step = dyn_cast<GEPOperator>(base)) {
    for (auto at = gep_type_begin(step); at != gep_type_end(step); ++at) {
      const auto *index = dyn_cast<ConstantInt>(at.getOperand());
      if (StructType *record = at.getStructTypeOrNull(); record && index) {
        extent.offset += layout.getStructLayout(record)->getElementOffset(
            index->getZExtValue());
        continue;
      }
      TypeSize stride = layout.getTypeAllocSize(at.getIndexedType());
      if (stride.isScalable() || at.isStruct())
        extent.stride = 1;
      else if (index && index->getBitWidth() <= 64)
        extent.offset += index->getSExtValue() * stride.getFixedValue();
      else
        extent.stride = std::gcd(extent.stride, stride.getFixedValue());
    }
    base = step->getPointerOperand();
  }
  return {base, extent};
}

bool haveDistinctTypes(const MDNode *tag, const MDNode *other) {
  if (!tag || !other)
    return false;
  SmallVector<const MDNode *, 4> a = ancestryOf(tag), b = ancestryOf(other);
  return !a.empty() && !b.empty() && a.back() == b.back() &&
         !is_contained(a, b.front()) && !is_contained(b, a.front());
}

Escapes::Escapes(const AllocaInst &local, bool reentered)
    : function(*local.getFunction()), reentered(reentered) {
  if (isa<ConstantInt>(local.getArraySize()))
    findUses(local);
  else
    uses.push_back(&local);
  SmallVector<const BasicBlock *> work;
  for (const Instruction *use : uses)
    append_range(work, successors(use->getParent()));
  while (!work.empty())
    if (const BasicBlock *block = work.pop_back_val();
        laterBlocks.insert(block).second)
      append_range(work, successors(block));
}

void Escapes::findUses(const Value &address) {
  for (const User *user : address.users()) {
    const auto *step = cast<Instruction>(user);
    const auto *load = dyn_cast<LoadInst>(step);
    bool isStored = isa<StoreInst>(step) && step->getOperand(0) == &address;
    if (isa<GetElementPtrInst>(step) && step->getType()->isPointerTy())
      findUses(*step);
    else if (load ? !load->isSimple()
                  : isStored ||
                        !(plainTarget(*step) || step->isLifetimeStartOrEnd()))
      uses.push_back(step);
  }
}

bool Escapes::by(const Instruction &instruction) const {
  return laterBlocks.contains(instruction.getParent()) ||
         any_of(uses, [&](const Instruction *use) {
           return reentered || (use->getParent() == instruction.getParent() &&
                                !instruction.comesBefore(use));
         });
}

} // namespace covpath::prove
