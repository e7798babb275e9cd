// Lists the ways on from one piece of the programmer's code.

#include "graph/Outcomes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace covpath::pass {
namespace {

Outcome outcomeAt(const Roles &roles, Instruction &terminator, unsigned index) {
  return {
      walkEdge(roles, *terminator.getParent(), *terminator.getSuccessor(index)),
      {{&terminator, index}}};
}

std::vector<Outcome> twoWayOutcomes(const Roles &roles, Instruction &decision,
                                    Value *tested) {
  if (isa<SelectInst>(decision)) {
    Outcome both{walkFrom(roles, *decision.getNextNode())};
    return {both, both};
  }
  auto &branch = cast<BranchInst>(decision);
  if (branch.isUnconditional()) {
    auto assume = [&](bool value) -> Outcome {
      KnownValues known;
      known[tested] = ConstantInt::getBool(tested->getContext(), value);
      return {
          walkEdge(roles, *branch.getParent(), *branch.getSuccessor(0), known)};
    };
    return {assume(true), assume(false)};
  }
  // A static's guard is tested twice, but its initialiser runs or does not.
  if (BranchInst *acquire = guardAcquireAfter(branch)) {
    Outcome skipped = outcomeAt(roles, branch, 1);
    skipped.exits.push_back({acquire, 1});
    return {outcomeAt(roles, *acquire, 0), skipped};
  }
  return {outcomeAt(roles, branch, 0), outcomeAt(roles, branch, 1)};
}

format::Case caseOf(const APInt &low, const APInt &high) {
  return {toString(low, 10, /*Signed=*/true), toString(high, 10, true)};
}

/// Lists the default first, so that the outcome that holds it can be found.
std::vector<Outcome> switchOutcomes(const Roles &roles, SwitchInst &choice) {
  std::vector<Outcome> outcomes(1);
  for (const auto &entry : choice.cases()) {
    outcomes.push_back(outcomeAt(roles, choice, entry.getSuccessorIndex()));
    const APInt &value = entry.getCaseValue()->getValue();
    outcomes.back().cases = {caseOf(value, value)};
    outcomes.back().cases[0].position = entry.getCaseIndex();
  }
  Exit rest{&choice, 0};
  while (BranchInst *test = wideCaseTest(
             choice, *rest.terminator->getSuccessor(rest.successor))) {
    auto *comparison = cast<ICmpInst>(test->getCondition());
    auto *difference = cast<Instruction>(comparison->getOperand(0));
    const APInt &low = cast<ConstantInt>(difference->getOperand(1))->getValue();
    const APInt &width =
        cast<ConstantInt>(comparison->getOperand(1))->getValue();
    outcomes.push_back(outcomeAt(roles, *test, 0));
    outcomes.back().cases = {caseOf(low, low + width)};
    rest = {test, 1};
  }
  outcomes[0] = outcomeAt(roles, *rest.terminator, rest.successor);
  outcomes[0].isDefault = true;
  return outcomes;
}

/// Two ways to one destination share their last jumps.
void mergeJumps(std::vector<PassedJump> &jumps, ArrayRef<PassedJump> others) {
  auto own = jumps.rbegin();
  for (; own != jumps.rend() && !others.empty() && own->at == others.back().at;
       ++own)
    others = others.drop_back();
  for (; own != jumps.rend() && own->isOnEveryWay; ++own)
    own->isOnEveryWay = false;
  for (PassedJump other : others) {
    other.isOnEveryWay = false;
    jumps.insert(jumps.begin(), other);
  }
}

std::vector<Outcome> mergeByDestination(std::vector<Outcome> outcomes) {
  std::vector<Outcome> merged;
  DenseMap<std::pair<unsigned, const Instruction *>, size_t> positions;
  for (Outcome &outcome : outcomes) {
    const Destination &destination = outcome.destination;
    auto [position, isNew] = positions.try_emplace(
        {destination.kind, destination.at}, merged.size());
    if (isNew) {
      merged.push_back(std::move(outcome));
      continue;
    }
    Outcome &first = merged[position->second];
    first.destination.passesCall |= destination.passesCall;
    mergeJumps(first.destination.jumps, destination.jumps);
    append_range(first.exits, outcome.exits);
    append_range(first.cases, outcome.cases);
  }
  if (!merged.empty() && merged.front().isDefault)
    std::ranges::rotate(merged, merged.begin() + 1);
  return merged;
}

} // namespace

std::vector<Outcome> listOutcomes(const Roles &roles, Instruction &code) {
  if (!roles.isDecision(code))
    return {{walkPast(roles, code)}};
  if (Value *tested = roles.testedValue(code))
    return twoWayOutcomes(roles, code, tested);
  if (auto *choice = dyn_cast<SwitchInst>(&code))
    return mergeByDestination(switchOutcomes(roles, *choice));
  std::vector<Outcome> outcomes;
  if (IndirectBrInst *jump = computedGoto(code)) {
    for (BasicBlock *label : successors(jump))
      outcomes.push_back({walkEdge(roles, *jump->getParent(), *label)});
  } else {
    for (unsigned index = 0; index < code.getNumSuccessors(); ++index)
      outcomes.push_back(outcomeAt(roles, code, index));
  }
  return mergeByDestination(std::move(outcomes));
}

} // namespace covpath::pass
