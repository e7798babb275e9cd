// Compiles mutants into the harness's copy of the code, each behind a hook.
// A swapped `&&` or `||` is left out, since the bitcode marks only one of its
// two conditions.

#include "testgen/execute/MutantSwitches.h"

#include "format/Mutations.h"
#include "testgen/execute/Code.h"
#include "testgen/execute/NodeHooks.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using covpath::format::SiteKind;

namespace covpath::testgen {
namespace {

/// Of one site: each mutation's index, with that of its mutant.
using SiteMutants = std::vector<std::pair<uint32_t, uint32_t>>;

Value *isOn(IRBuilder<> &builder, uint32_t mutant, Value *differs) {
  return builder.CreateIsNotNull(
      callHook(builder, "covpath_mutant",
               {builder.getInt32(mutant),
                builder.CreateZExt(differs, builder.getInt32Ty())},
               builder.getInt32Ty()));
}

void wireValue(Instruction &at, const format::Site &site,
               const SiteMutants &mutants) {
  IRBuilder<> builder(&at);
  format::replaceValue(
      at, site, builder, [&](const format::SiteInputs &inputs) {
        Value *result = inputs[0];
        for (auto [mutation, mutant] : mutants) {
          Value *changed = builder.CreateFreeze(format::mutatedValue(
              builder, at, site, site.mutations[mutation], inputs));
          result = builder.CreateSelect(
              isOn(builder, mutant,
                   format::differs(builder, changed, inputs[0])),
              changed, result);
        }
        return result;
      });
}

/// Under the mutant, the label's value becomes one that has no label.
void wireLabel(SwitchInst &choice, uint32_t position, uint32_t mutant) {
  IRBuilder<> builder(&choice);
  ConstantInt *label = (choice.case_begin() + position)->getCaseValue();
  APInt unlabelled = label->getValue();
  for (unsigned tries = choice.getNumCases();
       tries-- > 0 && choice.findCaseValue(builder.getInt(unlabelled)) !=
                          choice.case_default();)
    ++unlabelled;
  Value *isTaken = builder.CreateICmpEQ(choice.getCondition(), label);
  choice.setCondition(builder.CreateSelect(
      builder.CreateAnd(isTaken, isOn(builder, mutant, isTaken)),
      builder.getInt(unlabelled), choice.getCondition()));
}

bool wireCall(Instruction &call, uint32_t mutant) {
  auto *invoke = dyn_cast<InvokeInst>(&call);
  if (!call.use_empty() ||
      (invoke && isa<PHINode>(invoke->getNormalDest()->front())))
    return false;
  BasicBlock *head = call.getParent(), *own = SplitBlock(head, &call);
  BasicBlock *next =
      invoke ? invoke->getNormalDest() : SplitBlock(own, call.getNextNode());
  head->getTerminator()->eraseFromParent();
  IRBuilder<> builder(head);
  builder.CreateCondBr(isOn(builder, mutant, builder.getTrue()), next, own);
  return true;
}

/// Returns whether it could.
bool wire(Instruction &at, const format::Site &site,
          const SiteMutants &mutants) {
  if (site.kind == SiteKind::Call)
    return wireCall(at, mutants.front().second);
  if (site.kind == SiteKind::CaseLabel)
    wireLabel(cast<SwitchInst>(at), site.position, mutants.front().second);
  else if (site.kind != SiteKind::Connective)
    wireValue(at, site, mutants);
  return site.kind != SiteKind::Connective;
}

/// No mutation divides by what may be 0, since each is computed in every run.
format::Site operatorSite(const Instruction &at) {
  using enum format::Mutation;
  format::Site site;
  const auto *constant = dyn_cast<ConstantInt>(at.getOperand(1));
  bool divides = at.isIntDivRem();
  if (isa<ConstantFP>(at.getOperand(1)) ||
      (constant && (!divides || constant->getValue().sgt(1)))) {
    site.operand = 1;
    site.mutations = {PlusOne, MinusOne};
  }
  if (const auto *test = dyn_cast<CmpInst>(&at)) {
    // Each fails a test only where the operands are equal, or unequal one way.
    StringRef name = CmpInst::getPredicateName(test->getPredicate());
    append_range(site.mutations,
                 StringSwitch<std::vector<format::Mutation>>(name.take_back(2))
                     .Case("lt", {LessOrEqual})
                     .Case("le", {Less})
                     .Case("gt", {GreaterOrEqual})
                     .Case("ge", {Greater})
                     .Case("eq", {LessOrEqual, GreaterOrEqual})
                     .Default({Less, Greater}));
  } else {
    bool adds =
        is_contained({Instruction::Add, Instruction::FAdd}, at.getOpcode());
    site.mutations.push_back(adds ? Subtract : Add);
  }
  return site;
}

/// It has no mutations if there is no site.
format::Site siteAt(const Instruction &at) {
  using enum format::Mutation;
  auto isNumber = [](const Value *value) {
    const Type &type = *value->getType();
    return type.isFloatingPointTy() ||
           (type.isIntegerTy() && !type.isIntegerTy(1));
  };
  if (!at.getDebugLoc() || at.getNumOperands() == 0)
    return {};
  if (isa<CmpInst, BinaryOperator>(at) && isNumber(at.getOperand(0)))
    return operatorSite(at);
  if (const auto *jump = dyn_cast<BranchInst>(&at);
      jump && jump->isConditional())
    return {.kind = SiteKind::Condition, .mutations = {True, False}};
  if (isa<StoreInst>(at) && isNumber(at.getOperand(0)))
    return {.kind = SiteKind::Assignment,
            .mutations = {PlusOne, MinusOne, Zero, Drop}};
  uint32_t last = at.getNumOperands() - 1;
  if (isa<GetElementPtrInst>(at) && !isa<Constant>(at.getOperand(last)))
    return {.kind = SiteKind::Offset,
            .mutations = {PlusOne, MinusOne, Zero},
            .operand = last};
  return {};
}

} // namespace

uint32_t addMutantsEverywhere(Module &module, uint32_t most) {
  std::vector<std::pair<Instruction *, format::Site>> sites;
  for (Function &function : module)
    for (Instruction &at : instructions(function))
      if (format::Site site = isOwnCode(function) ? siteAt(at) : format::Site();
          !site.mutations.empty())
        sites.emplace_back(&at, std::move(site));
  uint32_t count = 0;
  for (const auto &[at, site] : sites) {
    if (count + site.mutations.size() > most)
      break;
    SiteMutants mutants;
    for (uint32_t mutation = 0; mutation < site.mutations.size(); ++mutation)
      mutants.emplace_back(mutation, count++);
    wireValue(*at, site, mutants);
  }
  return count;
}

std::vector<uint32_t> addMutants(Module &module, const store::Data &data,
                                 ArrayRef<mutants::Mutant> mutants) {
  std::map<std::pair<MapId, uint32_t>, std::map<uint32_t, SiteMutants>> byCopy;
  for (auto [index, mutant] : enumerate(mutants))
    for (const mutants::Switch &one : mutant.switches)
      byCopy[{one.copy.map, one.copy.index}][one.site].emplace_back(
          one.mutation, index);
  std::set<uint32_t> wired;
  for (Function *function : to_vector(make_pointer_range(module))) {
    std::optional<graph::CopyId> copy = copyOf(*function);
    if (!copy)
      continue;
    DenseMap<uint64_t, Instruction *> anchors = ir::sitesIn(*function);
    for (const auto &[index, own] : byCopy[{copy->map, copy->index}]) {
      const format::Site &site =
          data.maps[copy->map].schema->functions[copy->index].sites[index];
      if (Instruction *at = anchors.lookup(index); at && wire(*at, site, own))
        for (uint32_t mutant : make_second_range(own))
          wired.insert(mutant);
    }
  }
  return {wired.begin(), wired.end()};
}

} // namespace covpath::testgen
