// Recognises the branches that clang makes on its own.
//
// The signatures rest on structure. Users' compilers discard value names, and
// within a macro every instruction has the same location. The programmer's
// variables live in allocas at this stage, so a phi or a value that is reused
// in another block is usually the compiler's.

#include "graph/HiddenBranches.h"

#include "support/Symbols.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace covpath::pass {
namespace {

/// The left operand of a comparison, or else the value itself.
const Value *compared(const Value *condition) {
  const auto *comparison = dyn_cast<ICmpInst>(condition);
  return comparison ? comparison->getOperand(0) : condition;
}

const Value *loadedFrom(const Value *value) {
  const auto *load = dyn_cast<LoadInst>(value);
  return load ? withoutCasts(load->getPointerOperand()) : nullptr;
}

bool isGuardTest(const BranchInst &branch) {
  const Value *value = compared(branch.getCondition());
  if (calleeName(value) == "__cxa_guard_acquire")
    return true;
  // Arm's ABI tests only the guard's lowest bit.
  if (value && match(value, m_And(m_Value(), m_One())))
    value = cast<User>(value)->getOperand(0);
  const Value *address = withoutThreadLookup(loadedFrom(value));
  return isa_and_nonnull<GlobalVariable>(address) &&
         startsWith(address->getName(), "_ZGV");
}

/// `delete`, a pointer cast or a `new` that can fail: the arm uses the very
/// value that was compared, where the programmer's code would load it again.
bool isNullCheck(const BranchInst &branch) {
  const auto *test = dyn_cast<ICmpInst>(branch.getCondition());
  if (!test || test->getPredicate() != ICmpInst::ICMP_EQ ||
      !isa<ConstantPointerNull>(test->getOperand(1)))
    return false;
  const auto *pointer = dyn_cast<Instruction>(test->getOperand(0));
  if (!pointer || isa<AllocaInst>(pointer))
    return false;
  // The arm for a null pointer comes last, unlike that of `if (this == 0)`.
  if (branch.getParent()->getNextNode() != branch.getSuccessor(1))
    return false;
  // Only `this` is loaded with no location, and it is reused all over.
  bool isThis = isa<LoadInst>(pointer) && !pointer->getDebugLoc();
  return any_of(pointer->users(), [&](const User *user) {
    const auto *use = cast<Instruction>(user);
    if (isThis)
      return use->getParent() == branch.getSuccessor(1) &&
             isSamePlace(use->getDebugLoc(), branch.getDebugLoc());
    return use->getParent() != branch.getParent() &&
           use->getParent() != pointer->getParent();
  });
}

/// Each arm of a programmer's `?:` has a block, and `&&` yields an `i1`.
bool leadsStraightToValue(const BranchInst &branch) {
  return any_of(successors(&branch), [](const BasicBlock *target) {
    const auto *phi = dyn_cast<PHINode>(&target->front());
    return phi && !phi->getType()->isIntegerTy(1);
  });
}

/// An operand of `&&` or `||` in an assumption, which only UBSan evaluates.
bool isAssumed(const BranchInst &branch) {
  return any_of(successors(&branch), [](const BasicBlock *target) {
    const Value *value = &target->front();
    if (!isa<PHINode>(value) || !value->getType()->isIntegerTy(1))
      return false;
    while (value->hasOneUse() && isa<PHINode>(value->user_back()))
      value = value->user_back();
    return any_of(value->users(), [](const User *user) {
      return isIntrinsic(user, Intrinsic::assume);
    });
  });
}

bool startsFailure(const BasicBlock *block) {
  StringRef callee = calleeName(&firstStepOf(*block));
  return callee == "__cxa_bad_cast" || callee == "__cxa_bad_typeid" ||
         callee == "__cxa_throw_bad_array_new_length";
}

/// A `dynamic_cast` to a final class compares the vtable, when optimising.
bool isVtableTest(const BranchInst &branch) {
  const auto *test = dyn_cast<ICmpInst>(branch.getCondition());
  return test && isa<Constant>(test->getOperand(1)) &&
         test->getOperand(1)->getType()->isPointerTy() &&
         startsWith(getUnderlyingObject(test->getOperand(1))->getName(),
                    "_ZTV");
}

/// Tests whether a `va_list` has an argument left in registers. It compares an
/// offset from that list with a constant, perhaps after moving it on.
bool isVarArgTest(const Value *condition) {
  const Value *left = nullptr;
  if (match(condition, m_And(m_Value(left), m_Value())))
    condition = left;
  const auto *test = dyn_cast<ICmpInst>(condition);
  if (!test || test->isEquality())
    return false;
  const Value *offset = test->getOperand(0);
  while (match(offset, m_BinOp(m_Value(left), m_ConstantInt())))
    offset = left;
  if (const auto *field = dyn_cast_or_null<GEPOperator>(loadedFrom(offset))) {
    const auto *type = dyn_cast<StructType>(field->getSourceElementType());
    return type && type->hasName() && type->getName().contains("__va_list");
  }
  return false;
}

/// Tests whether a member pointer is to a virtual function. Which half of it
/// has that bit depends on the processor.
bool isMemberPointerTest(const Value *condition) {
  return match(compared(condition), m_And(m_ExtractValue(m_Value()), m_One()));
}

/// Stores the value that a failed compare-and-exchange found.
bool isExchangeTest(const BranchInst &branch) {
  const Value *exchange = nullptr;
  const auto *store =
      dyn_cast<StoreInst>(&firstStepOf(*branch.getSuccessor(1)));
  return match(branch.getCondition(), m_ExtractValue<1>(m_Value(exchange))) &&
         isa<AtomicCmpXchgInst>(exchange) && store &&
         match(store->getValueOperand(),
               m_ExtractValue<0>(m_Specific(exchange)));
}

bool isCoroutineTest(const BranchInst &branch) {
  return startsWith(calleeName(compared(branch.getCondition())),
                    "llvm.coro.") ||
         isIntrinsic(&branch.getSuccessor(0)->front(),
                     Intrinsic::coro_suspend) ||
         isIntrinsic(&branch.getSuccessor(1)->front(), Intrinsic::coro_save);
}

/// `__builtin_constant_p`, where `normalize` has left it to the optimiser.
bool isConstantTest(const Value *condition) {
  const Value *inner = nullptr;
  while (match(condition, m_Not(m_Value(inner))) ||
         match(condition, m_ZExt(m_Value(inner))))
    condition = inner;
  return isIntrinsic(condition, Intrinsic::is_constant);
}

/// An atomic builtin whose memory order is a variable.
bool isMemoryOrderSwitch(const SwitchInst &choice) {
  return choice.getNumCases() > 0 &&
         all_of(choice.cases(), [&](const auto &entry) {
           for (const Instruction &step : *entry.getCaseSuccessor()) {
             if (!isSamePlace(step.getDebugLoc(), choice.getDebugLoc()))
               return false;
             if (step.isAtomic())
               return true;
             if (const auto *inner = dyn_cast<SwitchInst>(&step))
               return inner != &choice && isMemoryOrderSwitch(*inner);
             if (!isa<LoadInst>(step))
               return false;
           }
           return false;
         });
}

/// The last block that jumps back to `block`, if `block` heads a loop with a
/// phi: over an array's elements, or round a compare-and-exchange.
const BasicBlock *hiddenLatch(const BasicBlock &block, const Layout &layout) {
  const auto *phi = dyn_cast<PHINode>(&block.front());
  if (!phi || isa<IndirectBrInst>(block.getTerminator()) ||
      phi->getNumIncomingValues() != 2 || phi->getType()->isIntegerTy(1))
    return nullptr;
  const BasicBlock *latch = phi->getIncomingBlock(1);
  return layout[latch] >= layout[&block] ? latch : nullptr;
}

/// Leaves out unwinding, and the ways out of a suspended coroutine.
SmallVector<BasicBlock *, 2> normalSuccessors(Instruction &terminator) {
  if (auto *invoke = dyn_cast<InvokeInst>(&terminator))
    return {invoke->getNormalDest()};
  if (auto *choice = dyn_cast<SwitchInst>(&terminator))
    if (isIntrinsic(choice->getCondition(), Intrinsic::coro_suspend))
      return {choice->case_begin()->getCaseSuccessor()};
  return SmallVector<BasicBlock *, 2>(successors(&terminator));
}

/// Clang shares such blocks between all the checks of a function.
bool isSharedDeadEnd(const BasicBlock &block) {
  const Instruction &first = block.front();
  return isIntrinsic(&first, Intrinsic::ubsantrap) ||
         (isa<UnreachableInst>(first) && !first.getDebugLoc());
}

/// Skips the loop of a `new T[n]` when n is 0.
bool isEmptyArrayTest(const BranchInst &branch, const Layout &layout) {
  const BasicBlock *arm = branch.getSuccessor(1);
  const auto *end = dyn_cast<GetElementPtrInst>(&firstStepOf(*arm));
  const BasicBlock *loop = arm->getSingleSuccessor();
  return end && loop && hiddenLatch(*loop, layout) &&
         is_contained(end->indices(), compared(branch.getCondition()));
}

} // namespace

Layout::Layout(const Function &function) {
  for (const BasicBlock &block : function)
    positions.try_emplace(&block, positions.size());
}

bool testsCleanupFlag(const Instruction &terminator) {
  const auto *branch = dyn_cast<BranchInst>(&terminator);
  if (!branch || branch->isUnconditional())
    return false;
  // A programmer's bool is stored as an i8.
  const auto *flag =
      dyn_cast_or_null<AllocaInst>(loadedFrom(branch->getCondition()));
  return flag && all_of(flag->users(), [](const User *user) {
           const auto *store = dyn_cast<StoreInst>(user);
           return !store || isa<Constant>(store->getValueOperand());
         });
}

bool startsHiddenBranch(const Instruction &terminator, const Layout &layout) {
  if (const auto *choice = dyn_cast<SwitchInst>(&terminator))
    return isIntrinsic(choice->getCondition(), Intrinsic::coro_suspend) ||
           isMemoryOrderSwitch(*choice);
  const auto *branch = dyn_cast<BranchInst>(&terminator);
  if (!branch)
    return false;
  if (branch->isUnconditional())
    return hiddenLatch(*branch->getSuccessor(0), layout) != nullptr;
  const Value *condition = branch->getCondition();
  return isForSanitizer(*branch) || testsCleanupFlag(*branch) ||
         isGuardTest(*branch) || leadsStraightToValue(*branch) ||
         isNullCheck(*branch) || any_of(successors(branch), startsFailure) ||
         isVtableTest(*branch) || isVarArgTest(condition) ||
         isMemberPointerTest(condition) || isExchangeTest(*branch) ||
         isCoroutineTest(*branch) || isConstantTest(condition) ||
         isAssumed(*branch) || isEmptyArrayTest(*branch, layout);
}

std::optional<Region>
findRegion(Instruction &terminator, const Layout &layout,
           function_ref<bool(const Instruction &)> mustBeSeen) {
  Region region;
  SmallPtrSet<const BasicBlock *, 8> done, openLatches;
  std::map<unsigned, BasicBlock *> frontier;
  auto advance = [&](Instruction &from) {
    done.insert(from.getParent());
    bool closesLoop = openLatches.erase(from.getParent());
    for (BasicBlock *target : normalSuccessors(from)) {
      const BasicBlock *latch = hiddenLatch(*target, layout);
      if (isSharedDeadEnd(*target) || (closesLoop && latch == from.getParent()))
        continue;
      if (done.contains(target) || latch == from.getParent())
        return false;
      if (latch)
        openLatches.insert(latch);
      frontier.emplace(layout[target], target);
    }
    return !frontier.empty();
  };
  auto isReady = [&](const auto &entry) {
    return all_of(predecessors(entry.second), [&](const BasicBlock *from) {
      return done.contains(from) || from == hiddenLatch(*entry.second, layout);
    });
  };
  if (!advance(terminator))
    return std::nullopt;
  while (frontier.size() > 1 || !openLatches.empty()) {
    // An arm that never returns comes before the join, which is ready too.
    auto next = find_if(frontier, isReady);
    if (next == frontier.end())
      return std::nullopt;
    BasicBlock *block = frontier.extract(next).mapped();
    region.blocks.push_back(block);
    if (isa<ReturnInst>(block->getTerminator()) || any_of(*block, mustBeSeen) ||
        !advance(*block->getTerminator()))
      return std::nullopt;
  }
  region.join = frontier.begin()->second;
  return region;
}

BranchInst *guardAcquireAfter(const Instruction &terminator) {
  const auto *branch = dyn_cast<BranchInst>(&terminator);
  if (!branch || branch->isUnconditional() ||
      calleeName(&branch->getSuccessor(0)->front()) != "__cxa_guard_acquire" ||
      !isGuardTest(*branch))
    return nullptr;
  return dyn_cast<BranchInst>(branch->getSuccessor(0)->getTerminator());
}

BranchInst *wideCaseTest(const SwitchInst &choice, BasicBlock &block) {
  auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  const auto *test = branch && branch->isConditional()
                         ? dyn_cast<ICmpInst>(branch->getCondition())
                         : nullptr;
  if (test && test->getPredicate() == ICmpInst::ICMP_ULE && block.size() == 3 &&
      isa<ConstantInt>(test->getOperand(1)) &&
      match(test->getOperand(0),
            m_Sub(m_Specific(choice.getCondition()), m_ConstantInt())))
    return branch;
  return nullptr;
}

} // namespace covpath::pass
