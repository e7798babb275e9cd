// Follows control from one piece of the programmer's code to the next.

#include "graph/Walk.h"

#include "support/Compat.h"

using namespace llvm;

namespace covpath::pass {
namespace {

class Walk {
public:
  explicit Walk(const Roles &roles, KnownValues known = KnownValues())
      : roles(roles), known(std::move(known)) {}

  Destination run(Instruction *at) {
    while (at) {
      if (roles.isCode(*at)) {
        stop(Destination::Code, at);
        break;
      }
      result.passesCall |= roles.mayLeave(*at);
      at = pass(*at);
    }
    return result;
  }

  /// Returns the instruction that runs next, or null if the walk is over.
  Instruction *pass(Instruction &instruction) {
    if (roles.neverReturns(instruction) || isa<UnreachableInst>(instruction))
      return stop(Destination::NoReturn);
    if (isa<ReturnInst, BranchInst>(instruction) &&
        instruction.getNumSuccessors() < 2)
      result.jumps.push_back({&instruction, result.passesCall});
    if (isa<ReturnInst>(instruction))
      return stop(Destination::Return);
    if (!instruction.isTerminator()) {
      trackSlot(instruction);
      return instruction.getNextNode();
    }
    // No number of passes through shared cleanups comes near this bound.
    if (++visits[&instruction] > 8)
      if (isa<BranchInst>(instruction) && instruction.getNumSuccessors() == 1 &&
          !roles.scopeExits().isMidJump(instruction))
        return stop(Destination::EmptyLoop, &instruction);
    if (visits[&instruction] > 16)
      return stop(Destination::Unknown);
    if (const Region *region = roles.regionAt(instruction))
      return firstAfterPhis(*region->join);
    BasicBlock *target = targetOf(instruction);
    return target ? enter(*instruction.getParent(), *target)
                  : stop(Destination::Unknown);
  }

  Instruction *enter(BasicBlock &from, BasicBlock &to) {
    for (PHINode &phi : to.phis()) {
      if (roles.steers(phi)) {
        Constant *value = evaluate(phi.getIncomingValueForBlock(&from), known);
        known[&phi] = value;
      }
    }
    return firstAfterPhis(to);
  }

private:
  Instruction *stop(Destination::Kind kind, Instruction *at = nullptr) {
    result.kind = kind;
    result.at = at;
    return nullptr;
  }

  void trackSlot(Instruction &instruction) {
    const Value *address = getLoadStorePointerOperand(&instruction);
    if (!address || !roles.scopeExits().isSlot(address))
      return;
    Constant *current = known.lookup(address);
    if (auto *store = dyn_cast<StoreInst>(&instruction))
      known[address] = cast<Constant>(store->getValueOperand());
    else
      known[&instruction] = current;
  }

  BasicBlock *targetOf(Instruction &terminator) const {
    if (auto *invoke = dyn_cast<InvokeInst>(&terminator))
      return invoke->getNormalDest();
    if (auto *choice = dyn_cast<SwitchInst>(&terminator)) {
      ConstantInt *value = evaluate(choice->getCondition(), known);
      return value ? choice->findCaseValue(value)->getCaseSuccessor() : nullptr;
    }
    auto *branch = dyn_cast<BranchInst>(&terminator);
    if (!branch || branch->isUnconditional())
      return branch ? branch->getSuccessor(0) : nullptr;
    ConstantInt *value = evaluate(branch->getCondition(), known);
    return value ? branch->getSuccessor(value->isZero() ? 1 : 0) : nullptr;
  }

  const Roles &roles;
  KnownValues known;
  SmallDenseMap<const Instruction *, unsigned> visits;
  Destination result;
};

} // namespace

Destination walkFrom(const Roles &roles, Instruction &first) {
  return Walk(roles).run(&first);
}

Destination walkPast(const Roles &roles, Instruction &instruction) {
  Walk walk(roles);
  return walk.run(walk.pass(instruction));
}

Destination walkEdge(const Roles &roles, BasicBlock &from, BasicBlock &to,
                     KnownValues known) {
  Walk walk(roles, std::move(known));
  return walk.run(walk.enter(from, to));
}

} // namespace covpath::pass
