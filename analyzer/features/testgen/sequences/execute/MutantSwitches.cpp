// Compiles mutants into the harness's copy of a library, each behind a hook.
// A swapped `&&` or `||` is left out, since the bitcode marks only one of its
// two conditions.

#include "format/Mutations.h"
#include "testgen/execute/Code.h"
#include "testgen/sequences/execute/Instrument.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using covpath::format::SiteKind;

namespace covpath::testgen::sequences {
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

} // namespace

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

} // namespace covpath::testgen::sequences
