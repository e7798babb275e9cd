// Finds the `&&` and `||` that clang computes as a value and then tests.

#include "graph/ShortCircuits.h"

#include "support/Symbols.h"

using namespace llvm;

namespace covpath::pass {
namespace {

/// Ignores the unused `zext` that clang adds to the condition of a `?:`.
bool hasOneLiveUse(const Value &value) {
  return count_if(value.users(), [](const User *user) {
           return !isa<ZExtInst>(user) || !user->use_empty();
         }) == 1;
}

/// Where a cleanup has several ways in, as after `co_await`, clang keeps the
/// result in a temporary meanwhile. Returns the store that `value` reads back.
StoreInst *spillOf(const Value *value) {
  const auto *load = dyn_cast<LoadInst>(value);
  if (!load || !load->getType()->isIntegerTy(1))
    return nullptr;
  auto *slot = dyn_cast<AllocaInst>(load->getOperand(0));
  if (!slot || !slot->hasNUses(2))
    return nullptr;
  auto found = find_if(slot->users(), isA<StoreInst>);
  return found != slot->user_end() && !isa<Constant>(found->getOperand(0))
             ? cast<StoreInst>(*found)
             : nullptr;
}

/// Adds the links from `value` back to a phi, and those of nested phis.
bool addLinks(Value *value, ShortCircuit &circuit, bool mayBeShared = false) {
  SmallVector<Instruction *, 4> links;
  for (; Value *inner = convertedTruth(value); value = inner)
    links.push_back(cast<Instruction>(value));
  auto *phi = dyn_cast<PHINode>(value);
  if (!phi || !phi->getType()->isIntegerTy(1))
    return false;
  links.push_back(phi);
  auto isVariable = [](const Value *input) { return !isa<ConstantInt>(input); };
  if (count_if(phi->incoming_values(), isVariable) > 1 ||
      !all_of(links, [&](const Value *link) {
        return mayBeShared || hasOneLiveUse(*link);
      }))
    return false;
  Use *input = find_if(phi->incoming_values(), isVariable);
  if (input != phi->incoming_values().end() && !addLinks(*input, circuit)) {
    auto *jump =
        dyn_cast<BranchInst>(phi->getIncomingBlock(*input)->getTerminator());
    if (!jump || jump->isConditional())
      return false;
    circuit.lastOperand = *input;
    circuit.lastJump = jump;
  }
  circuit.links.append(links);
  for (const Instruction *link : links)
    if (StoreInst *spill = spillOf(link))
      circuit.links.push_back(spill);
  return true;
}

} // namespace

std::optional<ShortCircuit> findShortCircuit(Value *condition) {
  ShortCircuit circuit;
  if (!addLinks(condition, circuit))
    return std::nullopt;
  return circuit;
}

std::optional<ShortCircuit> findShortCircuitAt(PHINode &phi) {
  ShortCircuit circuit;
  if (!addLinks(&phi, circuit, /*mayBeShared=*/true))
    return std::nullopt;
  return circuit;
}

Value *convertedTruth(const Value *value) {
  const auto *step = dyn_cast<Instruction>(value);
  if (!step)
    return nullptr;
  if (StoreInst *spill = spillOf(step))
    return spill->getValueOperand();
  const auto *comparison = dyn_cast<ICmpInst>(step);
  bool takesConstant = step->getOpcode() == Instruction::Xor ||
                       (comparison && comparison->isEquality());
  if ((takesConstant && isa<ConstantInt>(step->getOperand(1))) ||
      isa<ZExtInst, SExtInst, TruncInst>(step) ||
      isIntrinsic(step, Intrinsic::expect) ||
      isIntrinsic(step, Intrinsic::expect_with_probability))
    return step->getOperand(0);
  return nullptr;
}

ConstantInt *evaluate(Value *value, const KnownValues &known) {
  if (Constant *constant = known.lookup(value))
    return dyn_cast<ConstantInt>(constant);
  Value *inner = convertedTruth(value);
  if (!inner)
    return dyn_cast<ConstantInt>(value);
  ConstantInt *operand = evaluate(inner, known);
  auto *step = cast<Instruction>(value);
  if (!operand || isa<CallBase, LoadInst>(step))
    return operand;
  SmallVector<Constant *, 2> operands{operand};
  if (step->getNumOperands() == 2)
    operands.push_back(cast<Constant>(step->getOperand(1)));
  return dyn_cast_or_null<ConstantInt>(foldConstants(*step, operands));
}

} // namespace covpath::pass
