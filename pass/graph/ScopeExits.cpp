// Finds the code that leaves a scope or a function on the programmer's behalf.

#include "graph/ScopeExits.h"

#include "support/Symbols.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace covpath::pass {
namespace {

bool holdsOnlyConstants(const AllocaInst &slot) {
  return all_of(slot.users(), [&](const User *user) {
    const auto *store = dyn_cast<StoreInst>(user);
    return store ? isa<ConstantInt>(store->getValueOperand())
                 : isa<LoadInst>(user);
  });
}

/// Clang makes the return slot before any other alloca, and deletes it if it
/// can return the value directly.
bool isReturnSlot(const Value *value, const Function &function) {
  const auto *slot = dyn_cast<AllocaInst>(value);
  if (!slot || slot != &function.getEntryBlock().front())
    return false;
  bool holdsParameter = any_of(usersBehindCasts(*slot), [](const User *user) {
    const auto *store = dyn_cast<StoreInst>(user);
    return store && isa<Argument>(store->getValueOperand());
  });
  // A struct that is returned by name lives in the slot itself.
  return !holdsParameter &&
         (slot->getAllocatedType()->isStructTy() || !variableIn(*slot));
}

const Value *readsFrom(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return getUnderlyingObject(load->getPointerOperand());
  if (const auto *copy = dyn_cast<MemCpyInst>(&instruction))
    return getUnderlyingObject(copy->getSource());
  return nullptr;
}

bool isAtOrAfter(const DebugLoc &a, const DebugLoc &b) {
  return !a || !b ||
         std::pair(a.getLine(), a.getCol()) >=
             std::pair(b.getLine(), b.getCol());
}

} // namespace

ScopeExits::ScopeExits(Function &function) {
  for (BasicBlock &block : function) {
    // Without line information, a programmer's switch can look the same.
    auto *choice = dyn_cast<SwitchInst>(block.getTerminator());
    if (choice && !choice->getDebugLoc() && function.getSubprogram())
      addSwitch(*choice);
    if (const auto *ret = dyn_cast<ReturnInst>(block.getTerminator()))
      addReturn(*ret);
  }
}

bool ScopeExits::addSlot(const Value *value) {
  if (const auto *phi = dyn_cast<PHINode>(value)) {
    if (slots.insert(phi).second)
      for (const Value *input : phi->incoming_values())
        addSlot(input);
    return true;
  }
  const auto *load = dyn_cast<LoadInst>(value);
  const auto *slot =
      load ? dyn_cast<AllocaInst>(load->getPointerOperand()) : nullptr;
  if (!slot || (!isSlot(slot) && !holdsOnlyConstants(*slot)))
    return false;
  slots.insert(slot);
  return true;
}

void ScopeExits::addSwitch(SwitchInst &choice) {
  const Value *condition = choice.getCondition();
  if (!isa<Constant>(condition) && !addSlot(condition))
    return;
  switches.insert(&choice);
  // Goes back along every way to where the slot got its value.
  SmallVector<std::pair<const Instruction *, const Value *>> todo;
  if (!isa<Constant>(condition))
    todo.emplace_back(&choice, condition);
  while (!todo.empty()) {
    auto [at, value] = todo.pop_back_val();
    const BasicBlock *block = at->getParent();
    while (at && !setsSlot(*at) && midJump.insert(at).second)
      at = at->getPrevNode();
    if (at)
      continue;
    const auto *phi = dyn_cast<PHINode>(value);
    for (const BasicBlock *from : predecessors(block)) {
      const Value *input = phi && phi->getParent() == block
                               ? phi->getIncomingValueForBlock(from)
                               : value;
      if (!isa<Constant>(input) && !block->isLandingPad())
        todo.emplace_back(from->getTerminator(), input);
    }
  }
}

void ScopeExits::addReturn(const ReturnInst &ret) {
  lastReturn = &ret;
  if (!ret.getReturnValue() || ret.getParent()->getTerminatingMustTailCall()) {
    epilogue.insert(&ret);
    return;
  }
  // The shared return reads the slot at the location of the `ret`, perhaps
  // through a temporary of another type.
  SmallVector<const Instruction *> steps{&ret};
  for (const Instruction *at = ret.getPrevNode();
       at && isSamePlace(at->getDebugLoc(), ret.getDebugLoc());
       at = at->getPrevNode()) {
    steps.push_back(at);
    const Value *source = readsFrom(*at);
    if (source && isReturnSlot(source, *ret.getFunction())) {
      epilogue.insert(steps.begin(), steps.end());
      return;
    }
    if (!source && !isa<CastInst, GetElementPtrInst>(at))
      return;
  }
}

bool ScopeExits::setsSlot(const Instruction &instruction) const {
  const auto *store = dyn_cast<StoreInst>(&instruction);
  return store && isSlot(store->getPointerOperand());
}

/// Destroys a local, a parameter, or a part of the object in its destructor.
/// A programmer's `p->~T()` loads its pointer from somewhere.
bool ScopeExits::isImplicitDestructorCall(const CallBase &call) const {
  if (call.arg_empty() || !destructorKind(calleeName(&call)))
    return false;
  SmallVector<const Value *> objects;
  getUnderlyingObjects(call.getArgOperand(0), objects, nullptr, 0);
  return all_of(objects, [&](const Value *object) {
    if (isa<AllocaInst, Argument>(object))
      return true;
    const auto *self = dyn_cast<LoadInst>(object);
    return self && !self->getDebugLoc() && lastReturn &&
           destructorKind(call.getFunction()->getName()) &&
           isAtOrAfter(call.getDebugLoc(), lastReturn->getDebugLoc());
  });
}

/// `__attribute__((cleanup))` calls a function with a variable's address. At a
/// function's end it has the location of the `ret`.
bool ScopeExits::isCleanupFunctionCall(const CallBase &call) const {
  if (call.arg_size() != 1 ||
      !isa<AllocaInst>(withoutCasts(call.getArgOperand(0))) ||
      !call.use_empty() || !call.getDebugLoc() || !lastReturn)
    return false;
  // Equal locations say nothing if the whole function comes from a macro.
  const DebugLoc &location = call.getDebugLoc();
  bool isInMacro =
      any_of(usersBehindCasts(*withoutCasts(call.getArgOperand(0))),
             [&](const User *user) {
               const auto *store = dyn_cast<StoreInst>(user);
               return store && isAtOrAfter(store->getDebugLoc(), location) &&
                      store->getDebugLoc();
             });
  return !isInMacro && lastReturn->getDebugLoc() &&
         isAtOrAfter(location, lastReturn->getDebugLoc()) &&
         call.getParent() == lastReturn->getParent();
}

bool ScopeExits::contains(const Instruction &instruction) const {
  if (isMidJump(instruction) || epilogue.contains(&instruction) ||
      setsSlot(instruction))
    return true;
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call &&
         (calleeName(call) == "__cxa_end_catch" ||
          isImplicitDestructorCall(*call) || isCleanupFunctionCall(*call));
}

} // namespace covpath::pass
