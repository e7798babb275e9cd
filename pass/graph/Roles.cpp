// Sorts a function's instructions into code, decisions and machinery.

#include "graph/Roles.h"

#include "format/SecondReturns.h"
#include "support/Symbols.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace covpath::pass {
namespace {

bool isProfileCounter(const Value *value) {
  return startsWith(calleeName(value), "llvm.instrprof.");
}

/// The condition of a branch, or of a select that stands for a `?:`.
Value *twoWayCondition(const Instruction &instruction) {
  if (const auto *branch = dyn_cast<BranchInst>(&instruction))
    return branch->isConditional() ? branch->getCondition() : nullptr;
  if (!isa<SelectInst>(instruction))
    return nullptr;
  // Clang widens the condition of a `?:` for a profile counter, even with no
  // profile. Its other selects lack that.
  Value *condition = instruction.getOperand(0);
  bool isCounted =
      isa<Instruction>(condition) && condition->getType()->isIntegerTy(1) &&
      any_of(condition->users(), [](const User *user) {
        return isa<ZExtInst>(user) && all_of(user->users(), isProfileCounter);
      });
  return isCounted ? condition : nullptr;
}

/// Intrinsics that compute nothing that the programmer asked for.
bool isAnnotation(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && (call->isAssumeLikeIntrinsic() || isProfileCounter(call) ||
                  call->getIntrinsicID() == Intrinsic::stacksave ||
                  call->getIntrinsicID() == Intrinsic::stackrestore);
}

/// Saves the stack for a variable-length array, or clears a cleanup flag. A
/// flag is set at `return object;`, which may have no other instruction.
bool isBookkeeping(const StoreInst &store) {
  const Value *value = store.getValueOperand();
  if (isIntrinsic(value, Intrinsic::stacksave))
    return true;
  const auto *flag = dyn_cast<AllocaInst>(store.getPointerOperand());
  const auto *constant = dyn_cast<ConstantInt>(value);
  return flag && constant && constant->isZero() &&
         value->getType()->isIntegerTy(1) &&
         flag != &store.getFunction()->getEntryBlock().front();
}

/// Whether `instruction` is there for its own sake, and not for its value.
bool isStatement(const Instruction &instruction) {
  if (isa<CallBase, ReturnInst, UnreachableInst>(instruction))
    return !isIntrinsic(&instruction, Intrinsic::expect);
  if (instruction.isTerminator() ||
      isa<GetElementPtrInst, CastInst>(instruction))
    return false;
  return instruction.mayHaveSideEffects() || instruction.use_empty();
}

} // namespace

IndirectBrInst *computedGoto(const Instruction &instruction) {
  const auto *jump = dyn_cast<BranchInst>(&instruction);
  return jump && jump->isUnconditional()
             ? dyn_cast<IndirectBrInst>(jump->getSuccessor(0)->getTerminator())
             : nullptr;
}

bool returnsTwice(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && (call->hasFnAttr(Attribute::ReturnsTwice) ||
                  isIntrinsic(call, Intrinsic::eh_sjlj_setjmp) ||
                  format::isKnownToReturnTwice(calleeName(call)));
}

Instruction *afterCall(Instruction &call) {
  if (auto *invoke = dyn_cast<InvokeInst>(&call))
    return &*invoke->getNormalDest()->getFirstInsertionPt();
  return call.getNextNode();
}

Roles::Roles(Function &function, bool optimizing)
    : function(function), optimizing(optimizing), blockOrder(function),
      exits(function) {
  if (function.isPresplitCoroutine())
    findCoroutineMachinery();
  findHandlers();
  for (Instruction &instruction : instructions(function))
    if (Value *condition = twoWayCondition(instruction))
      addShortCircuit(instruction, condition);
  do {
    findRegions();
    findCode();
  } while (breakUpShortCircuits());
}

/// The promise's calls have the location of the coroutine's name, as has its
/// first suspension. All that comes before that one sets up the frame.
void Roles::findCoroutineMachinery() {
  auto all = instructions(function);
  auto first = find_if(all, [](const Instruction &instruction) {
    return isIntrinsic(&instruction, Intrinsic::coro_save);
  });
  if (first == all.end())
    return;
  for (const Instruction &instruction : make_range(all.begin(), first))
    machinery.insert(&instruction);
  for (const Instruction &instruction : all) {
    if (isSamePlace(instruction.getDebugLoc(), first->getDebugLoc()) ||
        isIntrinsic(&instruction, Intrinsic::coro_end))
      machinery.insert(&instruction);
    // The implicit handler leads only to the final suspension.
    if (calleeName(&instruction) == "__cxa_begin_catch" &&
        any_of(*instruction.getParent(), [](const Instruction &step) {
          return calleeName(&step).contains("19unhandled_exception");
        }))
      for (const BasicBlock *block : depth_first(instruction.getParent()))
        for (const Instruction &step : *block)
          machinery.insert(&step);
  }
}

void Roles::findHandlers() {
  for (BasicBlock *block : depth_first(&function)) {
    for (Instruction &start : *block) {
      if (calleeName(&start) != "__cxa_begin_catch" ||
          machinery.contains(&start))
        continue;
      handlerStarts.push_back(&start);
      // Binding the exception can have the location of another handler.
      SmallVector<const User *> todo{&start};
      while (!todo.empty())
        if (const auto *use = cast<Instruction>(todo.pop_back_val());
            machinery.insert(use).second)
          append_range(todo, use->users());
    }
  }
  // The order of the search, and that of nested handlers' blocks, depend on the
  // cleanups, which depend on the optimisation level. The source's does not.
  auto rank = [&](const Instruction *start) {
    const Instruction *first = start;
    while (first->getNextNode() &&
           (machinery.contains(first) || !first->getDebugLoc() ||
            isa<IntrinsicInst>(first)))
      first = first->getNextNode();
    const DebugLoc &place = first->getDebugLoc();
    return std::tuple(place ? place.getLine() : 0, place ? place.getCol() : 0,
                      blockOrder[start->getParent()]);
  };
  stable_sort(handlerStarts, [&](const Instruction *a, const Instruction *b) {
    return rank(a) < rank(b);
  });
}

void Roles::addShortCircuit(Instruction &test, Value *condition) {
  std::optional<ShortCircuit> circuit = findShortCircuit(condition);
  if (!circuit || startsHiddenBranch(test, blockOrder))
    return;
  links.insert(circuit->links.begin(), circuit->links.end());
  if (circuit->lastJump)
    lastOperands[circuit->lastJump] = circuit->lastOperand;
  circuits[&test] = std::move(*circuit);
}

/// A short circuit with code between its phi and its test is a real join.
bool Roles::breakUpShortCircuits() {
  auto holdsCode = [&](const Instruction *at, const Instruction *test) {
    for (unsigned steps = function.size(); at != test;) {
      if (isCode(*at) || steps == 0)
        return true;
      if (!at->isTerminator()) {
        at = at->getNextNode();
        continue;
      }
      const Region *region = regionAt(*at);
      // The first case of a cleanup switch is the way that falls through.
      bool isCleanup = exits.isCleanupSwitch(*at) && at->getNumSuccessors() > 1;
      if (!region && !isCleanup &&
          at->getNumSuccessors() != (isa<InvokeInst>(at) ? 2 : 1))
        return true;
      at = &(region ? region->join : at->getSuccessor(isCleanup ? 1 : 0))
                ->front();
      --steps;
    }
    return false;
  };
  SmallVector<const Instruction *> broken;
  for (const auto &[test, circuit] : circuits)
    if (holdsCode(*find_if(circuit.links, isA<PHINode>), test))
      broken.push_back(test);
  for (const Instruction *test : broken) {
    for (const Instruction *link : circuits[test].links)
      links.erase(link);
    lastOperands.erase(circuits[test].lastJump);
    circuits.erase(test);
  }
  return !broken.empty();
}

void Roles::findRegions() {
  regions.clear();
  auto mustBeSeen = [&](const Instruction &instruction) {
    return (isDecision(instruction) &&
            !startsHiddenBranch(instruction, blockOrder)) ||
           isCircuitTest(&instruction) || exits.setsSlot(instruction) ||
           exits.isCleanupSwitch(instruction) || returnsTwice(instruction);
  };
  for (BasicBlock &block : function) {
    Instruction &terminator = *block.getTerminator();
    if (!startsHiddenBranch(terminator, blockOrder))
      continue;
    std::optional<Region> region =
        findRegion(terminator, blockOrder, mustBeSeen);
    if (region && none_of(region->join->phis(),
                          [&](const PHINode &phi) { return steers(phi); }))
      regions[&terminator] = std::move(*region);
  }
}

const Region *Roles::regionAt(const Instruction &terminator) const {
  auto found = regions.find(&terminator);
  return found == regions.end() ? nullptr : &found->second;
}

Value *Roles::testedValue(const Instruction &instruction) const {
  if (isa<BranchInst>(instruction))
    if (Value *operand = lastOperands.lookup(&instruction))
      return operand;
  Value *condition = twoWayCondition(instruction);
  if (!condition || isCircuitTest(&instruction) || regionAt(instruction) ||
      evaluate(condition))
    return nullptr;
  return condition;
}

bool Roles::isDecision(const Instruction &instruction) const {
  if (const auto *choice = dyn_cast<SwitchInst>(&instruction))
    return !exits.isCleanupSwitch(*choice) && !regionAt(*choice) &&
           !isa<ConstantInt>(choice->getCondition());
  return isa<CallBrInst>(instruction) || computedGoto(instruction) ||
         testedValue(instruction);
}

/// Without optimisation, clang traps where control falls off a C++ function
/// that should return a value.
bool Roles::isFallOffTrap(const Instruction &instruction) const {
  return !optimizing && isIntrinsic(&instruction, Intrinsic::trap) &&
         isa<UnreachableInst>(instruction.getNextNode());
}

bool Roles::isMachinery(const Instruction &instruction) const {
  const DebugLoc &location = instruction.getDebugLoc();
  if (function.getSubprogram() && (!location || location.getLine() == 0))
    return true;
  const auto *store = dyn_cast<StoreInst>(&instruction);
  return isa<PHINode, AllocaInst, BitCastInst>(instruction) ||
         (store && isBookkeeping(*store)) || isAnnotation(instruction) ||
         isForSanitizer(instruction) ||
         instruction.hasMetadata(LLVMContext::MD_annotation) ||
         machinery.contains(&instruction) || links.contains(&instruction) ||
         exits.contains(instruction) || isFallOffTrap(instruction);
}

/// Marks `root`, and whatever computes its operands.
void Roles::markCode(const Instruction &root) {
  code.insert(&root);
  SmallVector<const Value *> todo(root.operand_values());
  if (const Value *tested = testedValue(root))
    todo.push_back(tested);
  if (const IndirectBrInst *jump = computedGoto(root))
    todo.push_back(jump->getAddress()->DoPHITranslation(jump->getParent(),
                                                        root.getParent()));
  SmallPtrSet<const Instruction *, 8> passed;
  while (!todo.empty()) {
    const auto *operand = dyn_cast<Instruction>(todo.pop_back_val());
    if (!operand || isCode(*operand))
      continue;
    bool isShared = isMachinery(*operand) || isCircuitTest(operand);
    if (isShared ? passed.insert(operand).second : code.insert(operand).second)
      append_range(todo, operand->operand_values());
  }
}

void Roles::findCode() {
  code.clear();
  code.insert(handlerStarts.begin(), handlerStarts.end());
  for (const Instruction &instruction : instructions(function))
    if (isDecision(instruction) ||
        (isStatement(instruction) && !isMachinery(instruction) &&
         !isCircuitTest(&instruction)))
      markCode(instruction);
  // A hidden branch stands for the code that it encloses.
  for (const BasicBlock &block : function) {
    const Instruction &start = *block.getTerminator();
    const Region *region = regionAt(start);
    if (region && !testsCleanupFlag(start) && !exits.isMidJump(start) &&
        any_of(region->blocks, [&](const BasicBlock *inner) {
          return any_of(*inner, [&](const Instruction &instruction) {
            return isCode(instruction) && !isMachinery(instruction);
          });
        }))
      markCode(start);
  }
}

bool Roles::mayLeave(const Instruction &instruction) const {
  auto isOpaqueCall = [](const Instruction &step) {
    const auto *call = dyn_cast<CallBase>(&step);
    if (!call || call->isInlineAsm() || isForSanitizer(*call))
      return false;
    StringRef name = calleeName(call);
    return !startsWith(name, "llvm.") || startsWith(name, "llvm.eh.sjlj.") ||
           startsWith(name, "llvm.coro.await.") ||
           name == "llvm.coro.suspend" || name == "llvm.coro.resume" ||
           name == "llvm.coro.destroy";
  };
  if (const Region *region = regionAt(instruction))
    return any_of(region->blocks, [&](const BasicBlock *block) {
      return any_of(*block, isOpaqueCall);
    });
  return isOpaqueCall(instruction);
}

bool Roles::neverReturns(const Instruction &instruction) const {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->doesNotReturn() && !isFallOffTrap(instruction) &&
         !isForSanitizer(*call);
}

} // namespace covpath::pass
