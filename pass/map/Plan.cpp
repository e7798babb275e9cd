// Turns a source graph into the function's entry in the map.

#include "map/Plan.h"

#include "graph/Expression.h"
#include "graph/Variables.h"
#include "map/Checkpoints.h"
#include "map/Jumps.h"
#include "support/Symbols.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using covpath::format::DecisionKind;
using covpath::format::Ending;
using covpath::format::Place;

namespace covpath::pass {
namespace {

bool isAssertionFailure(const Instruction &instruction) {
  StringRef name = calleeName(&instruction);
  return name == "__assert_fail" || name == "__assert_perror_fail" ||
         name == "__assert" || name.contains("__glibcxx_assert_fail");
}

bool isMustTailCall(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->isMustTailCall();
}

/// Strips negations and conversions to bool.
Value *bareOperand(Value *value) {
  for (;;) {
    auto *comparison = dyn_cast<CmpInst>(value);
    if (comparison && comparison->isEquality() &&
        (match(comparison->getOperand(1), m_Zero()) ||
         match(comparison->getOperand(1), m_AnyZeroFP())))
      value = comparison->getOperand(0);
    else if (Value *inner = convertedTruth(value))
      value = inner;
    else
      return value;
  }
}

void locateTest(format::Decision &decision, Value &tested, SourceFiles &files) {
  // `[[likely]]` wraps the value, at the location of the whole condition.
  const auto *test = dyn_cast<Instruction>(&tested);
  if (isIntrinsic(test, Intrinsic::expect))
    test = dyn_cast<Instruction>(test->getOperand(0));
  if (test)
    if (Place place = files.placeOf(test->getDebugLoc()); place.line != 0)
      decision.place = place;
  const auto *operand = dyn_cast<Instruction>(bareOperand(&tested));
  if (operand && !isa<PHINode, SelectInst>(operand))
    decision.operand = files.placeOf(operand->getDebugLoc());
}

/// An exit whose call ends out of the reach of its own probes: in destructors,
/// which it may share with other exits, or in a hidden branch.
bool endsOutOfReach(const SourceNode &node, const Roles &roles) {
  if (!node.edges.empty() || node.end.kind != Destination::Return)
    return false;
  if (node.end.passesCall || node.items.empty())
    return node.end.passesCall;
  const Item &last = node.items.back();
  return last.mayLeave && (roles.regionAt(*last.at) || returnsTwice(*last.at));
}

class NodePlanner {
public:
  NodePlanner(const SourceGraph &graph, const Roles &roles, SourceFiles &files,
              const Variables &variables, const SourceNode &source)
      : graph(graph), roles(roles), files(files), variables(variables),
        source(source) {}

  std::pair<format::Node, NodeSites> plan(bool marksReturns) {
    node.isEntry = source.isEntry;
    for (const SourceEdge &edge : source.edges)
      node.edges.push_back(
          {edge.to, edge.outcome.cases, edge.outcome.isDefault});
    for (const Item &item : source.items) {
      addItem(item);
      sites.stagesAfter.push_back(nextStage());
    }
    if (!sites.step && !source.items.empty())
      sites.step = source.items.back().at;
    if (source.edges.empty())
      planExit(marksReturns);
    else if (source.edges.size() > 1)
      describeDecision(*source.items.back().at);
    if (!node.lines.empty())
      node.place = firstPlace;
    node.marks = sites.marks.size();
    return {std::move(node), std::move(sites)};
  }

private:
  /// Jumps have no line of their own, and neither has an entry's stand-in.
  Place lineOf(const Instruction &instruction) {
    if (is_contained(roles.handlers(), &instruction) ||
        (isa<BranchInst, SwitchInst>(instruction) && !node.lines.empty()) ||
        (&instruction == graph.start && graph.coroutineHandle) ||
        roles.scopeExits().contains(instruction) ||
        instruction.isLifetimeStartOrEnd())
      return {};
    return files.placeOf(instruction.getDebugLoc());
  }

  uint32_t nextStage() const { return sites.step ? sites.marks.size() + 1 : 0; }

  void addLine(Place place) {
    if (node.lines.empty())
      firstPlace = place;
    auto [found, isNew] =
        lineIndex.try_emplace({place.file, place.line}, node.lines.size());
    if (isNew) {
      node.lines.push_back({place, place.column, nextStage()});
      hasNewLines = true;
    }
    format::Line &line = node.lines[found->second];
    line.first.column = std::min(line.first.column, place.column);
    line.lastColumn = std::max(line.lastColumn, place.column);
  }

  void addMark(Instruction *before, bool onlyEnds = false) {
    sites.marks.push_back({before, onlyEnds});
    hasNewLines = false;
  }

  /// A use between two calls on one line waits for the next record, unless none
  /// can come. A mark for each would slow every run.
  bool hasUnrecordedUse() const {
    return any_of(node.accesses, [&](const format::Access &access) {
      return access.kind == format::Access::Use && access.stage == nextStage();
    });
  }

  /// Whatever has run must be on record before control can go elsewhere.
  void addItem(const Item &item) {
    if (Place place = lineOf(*item.at); place.line != 0)
      addLine(place);
    for (format::Access access : variables.at(*item.at)) {
      access.stage = nextStage();
      node.accesses.push_back(access);
      hasUseAfterCall |= access.kind == format::Access::Use;
    }
    if (!item.mayLeave)
      return;
    node.isCheckpoint = true;
    hasUseAfterCall = false;
    // Marks round a call through a pointer tell its callee from direct ones.
    const auto *call = dyn_cast<CallBase>(item.at);
    bool isPointerCall = call && call->isIndirectCall();
    bool followsPointerCall =
        is_contained(sites.pointerCalls, sites.marks.size());
    if (!sites.step) {
      sites.step = item.at;
      hasNewLines = false;
    } else if (hasNewLines || isPointerCall || followsPointerCall ||
               (roles.neverReturns(*item.at) && hasUnrecordedUse())) {
      addMark(item.at);
    }
    if (isPointerCall)
      sites.pointerCalls.push_back(sites.marks.size());
    // This mark shows the analyzer each further return.
    if (returnsTwice(*item.at)) {
      addMark(afterCall(*item.at));
      node.returnsTwice = true;
    }
  }

  void planExit(bool marksReturns) {
    bool makesCalls = std::exchange(node.isCheckpoint, true);
    Instruction *last = source.items.empty() ? nullptr : source.items.back().at;
    if (source.end.kind != Destination::Return) {
      node.isExcluded =
          !last || isa<UnreachableInst>(last) || isAssertionFailure(*last);
      node.ending = Ending::ReturnMark;
      return;
    }
    for (const Item &item : source.items)
      if (item.mayLeave)
        node.lastCallee = calleeName(item.at);
    if (marksReturns || graph.coroutineHandle ||
        (last && isMustTailCall(*last))) {
      node.ending = Ending::ReturnMark;
      if (makesCalls &&
          (hasNewLines || (graph.coroutineHandle && hasUnrecordedUse())))
        addMark(last);
    } else if (makesCalls) {
      node.ending = Ending::LastMark;
      addMark(source.items.back().mayLeave ? afterCall(*last) : last,
              !hasNewLines && !hasUseAfterCall);
    }
  }

  void describeDecision(Instruction &jump) {
    format::Decision &decision = node.decision;
    decision.place = files.placeOf(jump.getDebugLoc());
    Value *tested = roles.testedValue(jump);
    if (tested) {
      decision.kind = DecisionKind::Branch;
      describeTest(jump, *tested);
    } else if (auto *choice = dyn_cast<SwitchInst>(&jump)) {
      decision.kind = DecisionKind::Switch;
      tested = choice->getCondition();
    } else {
      decision.kind = isa<CallBrInst>(jump) ? DecisionKind::AsmGoto
                                            : DecisionKind::ComputedGoto;
    }
    if (tested)
      decision.expression =
          spellExpression(*tested, jump.getModule()->getDataLayout());
    if (decision.place.line == 0 && !node.lines.empty())
      decision.place = node.lines.back().first;
  }

  void describeTest(Instruction &jump, Value &tested) {
    format::Decision &decision = node.decision;
    // No text in the source stands for the test of a hidden branch.
    if (startsHiddenBranch(jump, roles.layout())) {
      decision.kind = guardAcquireAfter(jump) ? DecisionKind::FirstUse
                                              : DecisionKind::Hidden;
      return;
    }
    locateTest(decision, tested, files);
    if (jump.isTerminator() && jump.getNumSuccessors() == 2)
      decision.order = roles.layout()[jump.getSuccessor(0)] <
                               roles.layout()[jump.getSuccessor(1)]
                           ? format::TargetOrder::TrueFirst
                           : format::TargetOrder::FalseFirst;
  }

  const SourceGraph &graph;
  const Roles &roles;
  SourceFiles &files;
  const Variables &variables;
  const SourceNode &source;
  format::Node node;
  NodeSites sites;
  Place firstPlace;
  SmallDenseMap<std::pair<uint32_t, uint32_t>, size_t> lineIndex;
  bool hasNewLines = false; ///< Since the last probe.
  bool hasUseAfterCall = false;
};

/// The closing brace of an empty handler.
DebugLoc handlerEnd(const Instruction *start) {
  for (const Instruction *at = start; at; at = at->getNextNode())
    if (calleeName(at) == "__cxa_end_catch")
      return at->getDebugLoc();
  return start->getDebugLoc();
}

/// A node with no line takes the place of what leads to it.
void placeEmptyNodes(const SourceGraph &graph, format::Function &function,
                     SourceFiles &files) {
  for (auto [source, node] : zip(graph.nodes, function.nodes)) {
    if (node.place.line == 0 && node.isEntry && &source != graph.nodes.data())
      node.place = files.placeOf(handlerEnd(source.items.front().at));
    if (node.place.line == 0)
      node.place = function.place;
    for (const format::Edge &edge : node.edges)
      if (Place &place = function.nodes[edge.to].place; place.line == 0)
        place = node.decision.place;
  }
}

/// A vector shows in the steps if its last edge alone tells it from the others,
/// or if one step holds all of it.
bool needsProbes(const format::Formula &formula, ArrayRef<format::Node> nodes) {
  ArrayRef branched = formula.conditions;
  branched = branched.drop_back(formula.endsUnbranched() ? 1 : 0);
  std::vector<unsigned> waysIn(branched.size());
  bool hasJoin = false, spansSteps = false;
  for (const format::Condition &condition : branched) {
    for (auto [next, edge] : zip(condition.next, nodes[condition.node].edges)) {
      if (next >= branched.size())
        continue;
      hasJoin |= ++waysIn[next] > 1;
      spansSteps |=
          edge.to != branched[next].node || nodes[edge.to].isCheckpoint;
    }
  }
  return hasJoin && spansSteps;
}

/// The checkpoints must have been chosen.
void addFormula(SourceFormula source, format::Function &function,
                SourceFiles &files) {
  format::Formula &formula =
      function.formulas.emplace_back(std::move(source.formula));
  if (Value *tested = source.lastOperand) {
    format::Decision &last = formula.lastOperand;
    last.kind = DecisionKind::Branch;
    last.place = function.nodes[formula.conditions.front().node].decision.place;
    locateTest(last, *tested, files);
    last.expression =
        spellExpression(*tested, source.lastJump->getModule()->getDataLayout());
  }
  formula.probesAll = needsProbes(formula, function.nodes);
}

} // namespace

Expected<Plan> planFunction(Function &function, SourceFiles &files,
                            bool optimizing) {
  Roles roles(function, optimizing);
  Expected<SourceGraph> graph = buildSourceGraph(function, roles);
  if (!graph)
    return graph.takeError();
  // A coroutine's `ret` also serves to suspend it.
  bool marksReturns = !graph->coroutineHandle &&
                      any_of(graph->nodes, [&](const SourceNode &node) {
                        return endsOutOfReach(node, roles);
                      });
  format::Function description{
      GlobalValue::dropLLVMManglingEscape(function.getName()).str(),
      files.placeOf(function), graph->coroutineHandle != nullptr};
  Variables variables(function, *graph, roles, files);
  description.knowsVariables = variables.areKnown();
  description.variables = variables.list();
  std::vector<NodeSites> allSites;
  for (const SourceNode &source : graph->nodes) {
    auto [node, sites] =
        NodePlanner(*graph, roles, files, variables, source).plan(marksReturns);
    description.nodes.push_back(std::move(node));
    allSites.push_back(std::move(sites));
  }
  placeEmptyNodes(*graph, description, files);
  addCheckpoints(description.nodes);
  description.jumps = listJumps(function, *graph, allSites, files);
  std::vector<Instruction *> lastJumps;
  for (SourceFormula &formula : findFormulas(function, roles, *graph)) {
    lastJumps.push_back(formula.lastJump);
    addFormula(std::move(formula), description, files);
  }
  std::optional<format::Numbering> numbering =
      format::Numbering::of(description.nodes, description.formulas);
  if (!numbering)
    return reasonError("it has more than " + Twine(format::maxFunctionIds) +
                       " steps");
  return Plan{std::move(*graph),     std::move(description),
              std::move(*numbering), std::move(allSites),
              marksReturns,          std::move(lastJumps)};
}

} // namespace covpath::pass
