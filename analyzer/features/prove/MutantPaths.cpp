// Decides whether mutants of one compiled function are equivalent to it.

#include "prove/MutantPaths.h"

#include "format/Mutations.h"
#include "ir/Functions.h"
#include "prove/Divergence.h"
#include "prove/Prepare.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <deque>

using namespace llvm;
using covpath::format::Finding;
using covpath::format::SiteKind;
using covpath::format::Verdict;

namespace covpath::prove {
namespace {

/// No node has this number.
constexpr uint32_t mutantMark = UINT32_MAX;
enum PathField : uint8_t { MarkField, SiteField, MutationField, ThoroughField };

/// Each mutant has a node for each of the first three kinds of `Equivalence`.
constexpr uint32_t nodesPerMutant = 3;
/// Of a function's instructions times its mutants.
constexpr uint64_t maxSize = 20'000'000;
constexpr Work workPerMutant = 100'000, leastWork = 2'000'000;

/// Adds the nodes to a function, without changing what it does.
class Detectors {
public:
  Detectors(Function &function, ArrayRef<format::Site> sites)
      : function(function), sites(sites),
        builder(function.getContext(), ConstantFolder(),
                IRBuilderCallbackInserter([this](Instruction *step) {
                  added.insert(step);
                  history.emplace_back(step);
                })),
        anchors(ir::sitesIn(function)) {
    for (Instruction &step : instructions(function))
      for (const char *kind : {format::nodeAnchor, format::edgeAnchor})
        step.setMetadata(kind, nullptr);
  }

  /// Call it for each mutant in turn. Each gets a marker: a select between its
  /// value and the original's, which takes the original's.
  void mark(const Finding &finding) {
    WeakVH &marker = markers.emplace_back();
    const format::Site &site = sites[finding.path[SiteField]];
    Instruction *at = anchors.lookup(finding.path[SiteField]);
    isOpaque.push_back(site.kind >= SiteKind::Connective);
    if (!at)
      return;
    auto select = [&](Value *changed, Value *original) {
      return marker = builder.Insert(
                 SelectInst::Create(builder.getFalse(), changed, original));
    };
    if (!isOpaque.back())
      return format::replaceValue(
          *at, site, builder, [&](const format::SiteInputs &inputs) -> Value * {
            return select(format::mutatedValue(
                              builder, *at, site,
                              site.mutations[finding.path[MutationField]],
                              inputs),
                          inputs[0]);
          });
    // Any run of such a site counts as a difference.
    builder.SetInsertPoint(at);
    Value *runs = builder.getTrue();
    if (auto *choice = dyn_cast<SwitchInst>(at))
      runs = builder.CreateICmpEQ(
          choice->getCondition(),
          (choice->case_begin() + site.position)->getCaseValue());
    select(runs, builder.getFalse());
  }

  /// Returns for each mutant whether its value is used at all.
  std::vector<bool> addNodes() {
    prepare(function);
    // That has deleted some, and others may since have got their addresses.
    added.clear();
    for (Value *step : history)
      if (step)
        added.insert(cast<Instruction>(step));
    InstructionSet all;
    for (Value *marker : markers)
      if (marker)
        all.insert(cast<Instruction>(marker));
    std::vector<std::array<WeakTrackingVH, nodesPerMutant>> conditions;
    std::vector<bool> isUsed;
    for (auto [handle, opaque] : zip(markers, isOpaque)) {
      auto *marker = cast_or_null<SelectInst>(handle);
      auto &[runs, differs, matters] = conditions.emplace_back();
      isUsed.push_back(opaque || (marker && hasUse(*marker, all)));
      if (!marker)
        continue;
      builder.SetInsertPoint(marker);
      differs = format::differs(builder, marker->getOperand(1),
                                marker->getOperand(2));
      runs = opaque ? &*differs : builder.getTrue();
      matters =
          opaque ? &*differs
                 : builder.CreateLogicalAnd(
                       differs, emitDivergence(builder, *marker, all, added));
    }
    for (size_t index = markers.size(); index-- > 0;)
      if (auto *marker = cast_or_null<SelectInst>(markers[index]))
        replaceByNodes(*marker, index * nodesPerMutant, conditions[index]);
    return isUsed;
  }

private:
  bool hasUse(const Instruction &value, const InstructionSet &all) const {
    return any_of(value.users(), [&](const User *user) {
      const auto *step = cast<Instruction>(user);
      return all.contains(step)
                 ? step->getOperand(2) == &value && hasUse(*step, all)
                 : !added.contains(step);
    });
  }

  void replaceByNodes(SelectInst &marker, uint32_t node,
                      ArrayRef<WeakTrackingVH> conditions) {
    for (Value *condition : conditions) {
      Instruction *inside =
          SplitBlockAndInsertIfThen(condition, &marker, /*Unreachable=*/false);
      inside->setMetadata(
          format::nodeAnchor,
          MDNode::get(marker.getContext(),
                      ConstantAsMetadata::get(builder.getInt32(node++))));
    }
    marker.replaceAllUsesWith(marker.getOperand(2));
    marker.eraseFromParent();
  }

  Function &function;
  ArrayRef<format::Site> sites;
  InstructionSet added;
  std::deque<WeakVH> history; ///< Of all that was added.
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> builder;
  DenseMap<uint64_t, Instruction *> anchors;
  /// Null if the bitcode lacks the site, or no edge leads to it.
  std::deque<WeakVH> markers;
  std::vector<bool> isOpaque;
};

} // namespace

std::vector<uint32_t> mutantPath(uint32_t site, uint32_t mutation,
                                 bool isThorough) {
  return {mutantMark, site, mutation, isThorough ? 1U : 0U};
}

bool isMutantPath(ArrayRef<uint32_t> path) {
  return path.front() == mutantMark;
}

Equivalence equivalenceOf(const Finding &finding) {
  uint32_t last = static_cast<uint32_t>(Equivalence::NeverUsed);
  return static_cast<Equivalence>(
      finding.causes.empty() ? last : std::min(finding.causes[0].from, last));
}

Work proveMutants(PathProver &prover, SymbolId symbol,
                  ArrayRef<format::Site> sites,
                  std::vector<Finding> &findings) {
  Function *function = prover.freshBitcodeOf(symbol);
  for (Finding &finding : findings)
    finding.verdict = function ? Verdict::TooBig : Verdict::Unsupported;
  if (!function || function->getInstructionCount() * findings.size() > maxSize)
    return 0;
  Detectors detectors(*function, sites);
  for (const Finding &finding : findings)
    detectors.mark(finding);
  std::vector<bool> isUsed = detectors.addNodes();

  Work work = 0;
  // Asks of some mutants whether one of their nodes can run.
  auto ask = [&](Equivalence kind, bool isThorough, bool ofProved) {
    std::vector<Finding> questions;
    for (auto [number, finding] : enumerate(findings))
      if ((finding.path[ThoroughField] != 0) == isThorough &&
          (finding.verdict == Verdict::Infeasible) == ofProved)
        questions.push_back({{static_cast<uint32_t>(number * nodesPerMutant) +
                              static_cast<uint32_t>(kind)}});
    if (!questions.empty())
      work += prover.prove(symbol, Scope::Function, questions,
                           leastWork + workPerMutant * questions.size(),
                           isThorough ? Effort::Light : Effort::Lightest);
    for (const Finding &answer : questions) {
      uint32_t number = answer.path[0] / nodesPerMutant;
      if (!ofProved)
        findings[number].verdict = answer.verdict;
      if (answer.verdict == Verdict::Infeasible)
        findings[number].causes = {
            {format::Cause::Step,
             static_cast<uint32_t>(kind == Equivalence::NeverMatters &&
                                           !isUsed[number]
                                       ? Equivalence::NeverUsed
                                       : kind)}};
    }
  };
  for (bool isThorough : {false, true}) {
    ask(Equivalence::NeverMatters, isThorough, /*ofProved=*/false);
    ask(Equivalence::NeverDiffers, isThorough, /*ofProved=*/true);
    ask(Equivalence::NeverRuns, isThorough, /*ofProved=*/true);
  }
  return work;
}

} // namespace covpath::prove
