// What the tests of one function should do.

#include "generate/Goals.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;
using covpath::format::harness::Relation;
using covpath::graph::NodeId;

namespace covpath::generate {
namespace {

constexpr size_t aimCount = static_cast<size_t>(Goals::Aim::Count);
constexpr std::array relations{Relation::Less, Relation::Equal,
                               Relation::Greater};

bool isOrdered(const CmpInst &test) {
  return !test.isEquality() && test.getPredicate() != CmpInst::FCMP_ORD &&
         test.getPredicate() != CmpInst::FCMP_UNO;
}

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

} // namespace

Relation Boundary::farSide() const {
  bool holdsForLess = is_contained({CmpInst::ICMP_SLT, CmpInst::ICMP_SLE,
                                    CmpInst::ICMP_ULT, CmpInst::ICMP_ULE},
                                   test->getPredicate());
  return holdsForLess != test->isTrueWhenEqual() ? Relation::Less
                                                 : Relation::Greater;
}

Goals::Goals(const Tracker &tracker, const graph::Project &project,
             const harness::Code &code, const signature::Signature &signature,
             BitVector open, bool mayFlip)
    : tracker(tracker), wanted(std::move(open)) {
  const graph::Function &function = tracker.function;
  const harness::Code::Target &target = code.targets[tracker.entry];
  for (auto [number, test] : enumerate(code.comparisons)) {
    if (test->getFunction() != target.function ||
        !isWritten(*test, project.files[function.location.file].text.get()))
      continue;
    std::optional<uint32_t> id = target.nodeOf(*test);
    if (!id)
      continue;
    const graph::Node &node = function.nodes[NodeId{*id}];
    if (any_of(node.edges, [&](const graph::Edge &edge) {
          return edge.isExcluded || function.nodes[edge.to].isExcluded;
        }))
      continue;
    uint32_t line = test->getDebugLoc().getLine();
    bool decides = !node.condition.empty() && node.decision.line == line &&
                   any_of(test->users(), IsaPred<BranchInst>);
    boundaries.push_back({static_cast<uint32_t>(number), test, NodeId{*id},
                          line,
                          decides ? "`" + node.condition + "`"
                                  : fmt::format("the comparison at column {}",
                                                test->getDebugLoc().getCol())});
  }
  isUntested =
      none_of(tracker.requirements, [&](const criteria::Requirement &one) {
        return one.status == criteria::Status::Covered &&
               !wanted[&one - tracker.requirements.data()];
      });
  wanted.resize(outputGoal(0));
  for (const signature::DataType &type : signature.parameters())
    wanted.push_back(isUntested && type.isWritable() && type.reference != "&&");
  wanted.push_back(isUntested &&
                   signature.result.kind != signature::DataType::Void);
  for (auto [index, boundary] : enumerate(boundaries)) {
    wanted.set(goalOf(index, Aim::Equal));
    if (isOrdered(*boundary.test) &&
        boundary.test->getOperand(0)->getType()->isIntegerTy())
      wanted.set(goalOf(index, Aim::Beside));
    if (mayFlip)
      wanted.set(goalOf(index, Aim::Decides), goalOf(index, Aim::Count));
  }
}

size_t Goals::goalOf(size_t boundary, Aim aim, Relation relation) const {
  return requirementCount() + aimCount * boundary + static_cast<size_t>(aim) +
         static_cast<size_t>(relation);
}

const Boundary &Goals::boundaryOf(size_t goal) const {
  return boundaries[(goal - requirementCount()) / aimCount];
}

Goals::Aim Goals::aimOf(size_t goal) const {
  auto aim = static_cast<Aim>((goal - requirementCount()) % aimCount);
  return aim >= Aim::Breaks ? Aim::Breaks : std::min(aim, Aim::Decides);
}

Relation Goals::relationOf(size_t goal) const {
  if (aimOf(goal) < Aim::Decides)
    return aimOf(goal) == Aim::Equal ? Relation::Equal
                                     : boundaryOf(goal).farSide();
  return static_cast<Relation>((goal - requirementCount()) % aimCount -
                               static_cast<size_t>(aimOf(goal)));
}

BitVector Goals::metBy(const harness::Runner &runner, Look look,
                       BitVector &flips) const {
  BitVector met(size());
  flips = met;
  tracker.mark(runner.visits(), met);
  met &= wanted;
  // Only a requirement is worth an input that may be unfair.
  if (look == Look::Unusual)
    return met;
  for (size_t index = 0; index < boundaries.size(); ++index) {
    const Boundary &boundary = boundaries[index];
    const auto &seen = runner.shared().comparisons[boundary.comparison];
    for (Relation relation : relations) {
      auto side = static_cast<size_t>(relation);
      if ((seen.relations >> side & 1) == 0)
        continue;
      bool isBeside = relation == boundary.farSide() && seen.gaps[side] == 1 &&
                      isOrdered(*boundary.test);
      if (relation == Relation::Equal || isBeside)
        met.set(goalOf(index, isBeside ? Aim::Beside : Aim::Equal));
      if (look == Look::Plain || relation == Relation::Equal || isBeside)
        flips.set(goalOf(index, Aim::Decides, relation));
    }
  }
  flips &= wanted;
  return met &= wanted;
}

} // namespace covpath::generate
