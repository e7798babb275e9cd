// The kinds of goal: to cover a requirement, to tell a comparison from a
// slightly different one, and to show an output.

#include "testgen/search/Goal.h"

#include "llvm/ADT/STLForwardCompat.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <fmt/ranges.h>

using namespace llvm;
using covpath::format::harness::Relation;
using covpath::logic::Op;
using covpath::logic::Term;

namespace covpath::testgen {
namespace {

struct RequirementGoal : Goal {
  size_t index = 0;

  Progress progress(const Execution &execution) const override {
    return execution.covered[index] ? Met : Missed;
  }
};

/// A test changes what a parameter points to, or has a result other than zero.
struct OutputGoal : Goal {
  std::optional<size_t> parameter;

  Progress progress(const Execution &execution) const override {
    const TestCase &test = execution.test;
    if (!test.hasAnswered() || execution.oddity != Oddity::Plain ||
        !test.answer().thrown.empty())
      return Missed;
    const DataValue &value =
        parameter ? test.answer().after[*parameter] : test.answer().result;
    return value.isZero() || (parameter && value == test.input()[*parameter])
               ? Missed
               : Met;
  }
};

bool isOrdered(const CmpInst &test) {
  return !test.isEquality() && test.getPredicate() != CmpInst::FCMP_ORD &&
         test.getPredicate() != CmpInst::FCMP_UNO;
}

/// The side on which the result is not the one for equal operands.
Relation farSideOf(const CmpInst &test) {
  bool holdsForLess = is_contained({CmpInst::ICMP_SLT, CmpInst::ICMP_SLE,
                                    CmpInst::ICMP_ULT, CmpInst::ICMP_ULE},
                                   test.getPredicate());
  return holdsForLess != test.isTrueWhenEqual() ? Relation::Less
                                                : Relation::Greater;
}

/// A comparison's operands stand in the relation `flip.where`.
struct BoundaryGoal : Goal {
  enum Demand : uint8_t {
    OnBoundary, ///< They are equal, or differ by 1 with the other result.
    Decides,    ///< The opposite result would change the answer.
    Breaks      ///< It would make the call fail. Only a fallback.
  };
  Demand demand = OnBoundary;

  Progress progress(const Execution &execution) const override {
    const auto &seen = execution.runner.shared().comparisons[flip.comparison];
    auto side = static_cast<size_t>(flip.where);
    // Only a requirement is worth an input that may be unfair.
    if (demand == Breaks || execution.oddity == Oddity::Unusual ||
        (seen.relations >> side & 1) == 0)
      return Missed;
    bool isOnBoundary = flip.where == Relation::Equal ||
                        (seen.gaps[side] == 1 && isOrdered(*comparison) &&
                         flip.where == farSideOf(*comparison));
    if (demand == OnBoundary)
      return isOnBoundary ? Met : Missed;
    return isOnBoundary || execution.oddity == Oddity::Plain ? Reached : Missed;
  }

  Term condition(logic::Terms &terms, Term a, Term b) const override {
    bool isFloat = comparison->isFPPredicate();
    if (demand == Breaks)
      return Term::False;
    if (flip.where == Relation::Equal)
      return terms.apply(isFloat ? Op::FEqual : Op::Equal, a, b);
    if (flip.where == Relation::Greater)
      std::swap(a, b);
    Op less = comparison->isUnsigned() ? Op::ULess : Op::SLess;
    Term isLess = terms.apply(isFloat ? Op::FLess : less, a, b);
    return demand == Decides
               ? isLess
               : terms.both(isLess, terms.apply(Op::Equal,
                                                terms.apply(Op::Add, a, 1), b));
  }
};

/// Clang also compares with zero for a plain `if (x)`, and in checks of its
/// own.
bool isWritten(const CmpInst &test, const source::SourceText *text) {
  const DebugLoc &place = test.getDebugLoc();
  if (!place || test.hasMetadata(LLVMContext::MD_nosanitize))
    return false;
  if (isOrdered(test))
    return true;
  std::optional<ptrdiff_t> at =
      text ? text->tokenAt(place.getLine(), place.getCol()) : std::nullopt;
  return at && is_contained({"==", "!="}, (*text)[*at].text) &&
         !test.getOperand(0)->getType()->isPointerTy();
}

using GoalList = std::vector<std::unique_ptr<Goal>>;

template <typename Kind> Kind &addGoal(GoalList &goals) {
  return static_cast<Kind &>(*goals.emplace_back(std::make_unique<Kind>()));
}

/// `number` is the comparison's in the harness.
void addBoundaryGoals(GoalList &goals, const CmpInst &test, uint32_t number,
                      NodeId id, const graph::Node &node, bool mayFlip,
                      bool needsEvidence) {
  const DebugLoc &place = test.getDebugLoc();
  bool isCondition = !node.condition.empty() &&
                     node.decision.line == place.getLine() &&
                     any_of(test.users(), IsaPred<BranchInst>);
  auto add = [&](BoundaryGoal::Demand demand, Relation where) -> Goal & {
    auto &goal = addGoal<BoundaryGoal>(goals);
    goal.demand = demand;
    goal.node = id;
    goal.comparison = &test;
    goal.flip = {number, where};
    goal.topic =
        fmt::format("line {}: {} with ", place.getLine(),
                    place.getCol() == 0 ? "the query's condition"
                    : isCondition       ? "`" + node.condition + "`"
                                  : fmt::format("the comparison at column {}",
                                                place.getCol()));
    goal.detail = std::array{"a smaller left side", "equal sides",
                             "a larger left side"}[static_cast<size_t>(where)];
    return goal;
  };
  SmallVector<Goal *> boundaries{
      &add(BoundaryGoal::OnBoundary, Relation::Equal)};
  if (isOrdered(test) && test.getOperand(0)->getType()->isIntegerTy())
    boundaries.emplace_back(&add(BoundaryGoal::OnBoundary, farSideOf(test)))
        ->detail = "sides that differ by 1";
  if (!mayFlip)
    return;
  constexpr std::array relations{Relation::Less, Relation::Equal,
                                 Relation::Greater};
  size_t first = goals.size();
  for (Relation where : relations)
    add(BoundaryGoal::Decides, where);
  for (auto [index, where] : enumerate(relations)) {
    goals[first + index]->fallback = goals.size();
    add(BoundaryGoal::Breaks, where);
  }
  for (Goal *goal : boundaries)
    if (needsEvidence)
      goal->evidence = first + static_cast<size_t>(goal->flip.where);
}

void addOutputGoals(GoalList &goals, const Signature &signature) {
  for (auto [index, parameter] : enumerate(signature.parameters)) {
    if (!Slot(parameter).isResult())
      continue;
    auto &goal = addGoal<OutputGoal>(goals);
    goal.parameter = index;
    goal.topic = fmt::format("a change to `{}`", parameter.name);
  }
  if (signature.result.kind != DataType::Void)
    addGoal<OutputGoal>(goals).topic = "a result that is not zero or empty";
}

} // namespace

Goals::Goals(const Tracker &tracker, const graph::Project &project,
             const Code &code, const Signature &signature,
             const BitVector &open, bool mayFlip)
    : tracker(tracker), requirementCount(open.count()) {
  for (auto [index, requirement] : enumerate(tracker.requirements)) {
    isUntested &= open[index] || requirement.status != Status::Covered;
    if (!open[index])
      continue;
    auto &goal = addGoal<RequirementGoal>(all);
    goal.index = index;
    goal.requirement = &requirement;
    goal.node = requirement.path.back();
    goal.topic = fmt::format(
        "the path {}", map_to_vector(requirement.path, to_underlying<NodeId>));
  }

  if (tracker.focus && !tracker.focus->wantsBoundaries)
    return;
  const graph::Function &function = tracker.function;
  const Code::Target &target = code.targets[tracker.entry];
  for (auto [number, test] : enumerate(code.comparisons)) {
    if (test->getFunction() != target.function ||
        !isWritten(*test, project.files[function.location.file].text.get()))
      continue;
    std::optional<uint32_t> id = target.nodeOf(*test);
    const graph::Node *node = id ? &function.nodes[NodeId{*id}] : nullptr;
    // Existing tests may well have tried the boundaries, so a new test on one
    // must show that it matters to the answer.
    if (node && none_of(node->edges, [&](const graph::Edge &edge) {
          return edge.isExcluded || function.nodes[edge.to].isExcluded;
        }))
      addBoundaryGoals(all, *test, number, NodeId{*id}, *node,
                       mayFlip && !tracker.focus,
                       /*needsEvidence=*/!isUntested);
  }
  if (isUntested && !tracker.focus)
    addOutputGoals(all, signature);
}

} // namespace covpath::testgen
