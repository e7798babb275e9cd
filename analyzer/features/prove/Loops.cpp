// What a loop can change, and guesses about its turns.

#include "prove/Loops.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace covpath::prove {
namespace {

constexpr uint64_t maxTurns = 40;
constexpr size_t maxBounds = 4;

/// Visits each comparison in the loop of `value`, or of it plus a constant,
/// with the operand that is the counter and with the other.
void visitTests(
    const Value &value, const Loop &loop, unsigned depth,
    function_ref<void(const ICmpInst &, const Value &, const Value &)> visit) {
  for (const Use &use : value.uses()) {
    const auto *user = cast<Instruction>(use.getUser());
    if (!loop.contains(user))
      continue;
    bool isStep = (user->getOpcode() == Instruction::Add ||
                   user->getOpcode() == Instruction::Sub) &&
                  isa<ConstantInt>(user->getOperand(1));
    if (const auto *test = dyn_cast<ICmpInst>(user))
      visit(*test, value, *test->getOperand(1 - use.getOperandNo()));
    else if (depth < 2 && (isStep || user->isCast()))
      visitTests(*user, loop, depth + 1, visit);
  }
}

void addAssignedConstants(const PHINode &phi, const Loop &loop,
                          SmallPtrSetImpl<const Value *> &seen,
                          function_ref<void(const Value &)> add) {
  for (const Value *value : phi.incoming_values()) {
    if (!seen.insert(value).second)
      continue;
    if (isa<ConstantInt>(value))
      add(*value);
    else if (const auto *inner = dyn_cast<PHINode>(value);
             inner && loop.contains(inner))
      addAssignedConstants(*inner, loop, seen, add);
  }
}

/// The place that a pointer leads to on any turn.
Place placeInLoop(const Value &pointer, outline::Extent extent,
                  const Loop &loop, const Frame &frame, Machine &machine) {
  logic::Terms &terms = machine.terms;
  APInt offset(64, extent.offset);
  const Value *base = widthOf(*pointer.getType()) == 0
                          ? &pointer
                          : pointer.stripAndAccumulateConstantOffsets(
                                machine.program.layout(), offset, true);
  if (loop.isLoopInvariant(base))
    return machine.memory.placeOf(
        terms.apply(logic::Op::Add, machine.valueOf(*base, frame).bits,
                    offset.getZExtValue()),
        extent.size);
  base = getUnderlyingObject(&pointer, 0);
  Place place{terms.variable(64), 0, 0, nullptr};
  if (loop.isLoopInvariant(base))
    place.object =
        machine.memory.placeOf(machine.valueOf(*base, frame).bits, 0).object;
  return place;
}

} // namespace

bool endsSoon(const Loop &loop, const ControlFlow &cfg, const Frame &frame,
              const logic::Terms &terms, unsigned turns) {
  SmallVector<BasicBlock *> latches;
  loop.getLoopLatches(latches);
  auto rangeOf = [&](const Value &value) -> logic::Range {
    if (const auto *number = dyn_cast<ConstantInt>(&value))
      return {number->getLimitedValue(), number->getLimitedValue()};
    const Datum *datum = frame.find(value);
    return datum ? terms[datum->bits].range : logic::Range{0, UINT64_MAX};
  };
  bool isNear = false;
  for (const PHINode &phi : loop.getHeader()->phis())
    visitTests(
        phi, loop, 0,
        [&](const ICmpInst &test, const Value &counter, const Value &bound) {
          logic::Range now = rangeOf(counter), limit = rangeOf(bound);
          isNear |=
              std::max(now.high, limit.high) - std::min(now.low, limit.low) <=
                  maxTurns - turns &&
              all_of(latches, [&](const BasicBlock *latch) {
                return cfg.dominators.dominates(test.getParent(), latch);
              });
        });
  return isNear && turns <= maxTurns;
}

std::vector<SmallVector<Term, 2>> boundsOf(const Loop &loop, const Frame &frame,
                                           Machine &machine) {
  std::vector<SmallVector<Term, 2>> all;
  for (const PHINode &phi : loop.getHeader()->phis()) {
    SmallVector<Term, 2> &bounds = all.emplace_back();
    auto add = [&](const Value &value) {
      if (!isa<Constant>(value) && !frame.find(value))
        return;
      Term bound = machine.valueOf(value, frame).bits;
      if (bounds.size() < maxBounds && !is_contained(bounds, bound))
        bounds.push_back(bound);
    };
    visitTests(phi, loop, 0,
               [&](const ICmpInst &, const Value &, const Value &bound) {
                 add(bound);
               });
    SmallPtrSet<const Value *, 8> seen;
    addAssignedConstants(phi, loop, seen, add);
  }
  return all;
}

MemoryId afterTurns(const Loop &loop, const Frame &frame, MemoryId version,
                    Machine &machine, Calls &calls, Effects &effects) {
  std::vector<Place> places;
  auto addPlace = [&](const Value &pointer, outline::Extent extent) -> Place & {
    return places.emplace_back(
        placeInLoop(pointer, extent, loop, frame, machine));
  };
  auto addCall = [&](const CallBase &call, const Effects &own) {
    effects.add(own);
    forEachWrittenArgument(
        own, call.arg_size(), [&](uint32_t index, outline::Extent extent) {
          if (call.getArgOperand(index)->getType()->isPointerTy())
            addPlace(*call.getArgOperand(index), extent);
        });
  };
  for (const BasicBlock *block : loop.blocks()) {
    for (const Instruction &step : *block) {
      if (ir::returnsTwice(step))
        return machine.memory.unknown();
      effects.setsErrno |= mayCallLibm(step);
      if (const CallBase *call = asFunctionCall(step)) {
        for (const Calls::Callee &callee : calls.calleesOf(*call))
          addCall(*call, calls.effectsOf(*call, callee));
      } else if (doesAnything(step)) {
        effects.reach = Effects::Anything;
      } else if (const auto *store = dyn_cast<StoreInst>(&step)) {
        const Value &value = *store->getValueOperand();
        Place &place = addPlace(*store->getPointerOperand(),
                                {0, 0, machine.sizeOf(value.getType())});
        place.mayGetPoison = machine.program.mayBePoison(value);
        place.tag = store->getMetadata(LLVMContext::MD_tbaa);
      } else if (const auto *fill = dyn_cast<MemIntrinsic>(&step)) {
        addPlace(*fill->getRawDest(), {}).mayGetPoison =
            isa<MemTransferInst>(fill);
      }
    }
  }
  return machine.memory.clobber(
      machine.memory.scramble(version, std::move(places)), effects);
}

} // namespace covpath::prove
