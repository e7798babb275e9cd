// Adds a function's probes, and the arithmetic that numbers its steps.
//
// Two locals hold the state. `number` tells apart the partial steps that reach
// the current node, and `entered` the edges into the last checkpoint. Neither
// is written where it could have only one value. A formula whose vectors have
// probes adds up their numbers in a local of its own.

#include "probes/Probes.h"

#include "format/Mutations.h"
#include "probes/Markers.h"
#include "support/Compat.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <deque>

using namespace llvm;
using covpath::format::Arrival;
using covpath::format::Numbering;

namespace covpath::pass {
namespace {

/// Puts a new block on some edges of one terminator that have one target.
Instruction *splitEdges(ArrayRef<Exit> exits) {
  Instruction &terminator = *exits.front().terminator;
  BasicBlock *from = terminator.getParent();
  BasicBlock *to = terminator.getSuccessor(exits.front().successor);
  BasicBlock *between =
      BasicBlock::Create(to->getContext(), "covpath.edge", to->getParent(), to);
  BranchInst *jump = BranchInst::Create(to, between);
  jump->setDebugLoc(terminator.getDebugLoc());
  for (PHINode &phi : to->phis()) {
    phi.addIncoming(phi.getIncomingValueForBlock(from), between);
    for (size_t i = 0; i < exits.size(); ++i)
      phi.removeIncomingValue(from);
  }
  for (const Exit &exit : exits)
    terminator.setSuccessor(exit.successor, between);
  return jump;
}

/// Returns places that are reached exactly when `outcome` is taken.
SmallVector<Instruction *, 1> placesOn(const Outcome &outcome) {
  MapVector<std::pair<Instruction *, BasicBlock *>, SmallVector<Exit, 1>>
      groups;
  for (const Exit &exit : outcome.exits)
    groups[{exit.terminator, exit.terminator->getSuccessor(exit.successor)}]
        .push_back(exit);
  SmallVector<Instruction *, 1> places;
  for (const auto &group : groups)
    places.push_back(splitEdges(group.second));
  return places;
}

/// Undoes `splitEdges` where it can. Unoptimised code would keep the jump.
void removeJump(BasicBlock &between) {
  BasicBlock &to = *between.getSingleSuccessor();
  if (isa<PHINode>(to.front()) ||
      (between.size() > 1 && !to.getSinglePredecessor()))
    return;
  moveCode(between, to);
  between.replaceAllUsesWith(&to);
  between.eraseFromParent();
}

/// Gives a select or a last operand a branch of its own, true arm first.
std::array<Instruction *, 2> branchOn(Instruction &decision) {
  Use *use = format::conditionUse(decision);
  // The probe and the program must agree even on an uninitialised value.
  use->set(IRBuilder<>(&decision).CreateFreeze(*use));
  std::array<Instruction *, 2> arms{};
  SplitBlockAndInsertIfThenElse(*use, before(decision), arms.data(), &arms[1]);
  return arms;
}

class Prober {
public:
  Prober(Function &function, const Plan &plan)
      : function(function), plan(plan), nodes(plan.graph.nodes),
        numbering(plan.numbering), builder(function.getContext()) {}

  void run() {
    for (uint32_t node = 0; node < nodes.size(); ++node)
      for (auto [index, arrival] : indexed(numbering.arrivals(node)))
        arrivalIndex[{arrival.from, node}] = index;
    builder.SetInsertPoint(plan.graph.start);
    emitArrival(Arrival::outside, {0});
    // Of the probes before one instruction, a mark ends what came before it.
    for (uint32_t node = 0; node < nodes.size(); ++node)
      emitMarks(node);
    for (uint32_t node = 0; node < nodes.size(); ++node)
      if (!nodes[node].items.empty())
        emitInside(node);
    emitReturns();
    for (uint32_t formula = 0; formula < plan.lastJumps.size(); ++formula)
      prepareFormula(formula);
    for (uint32_t node = 0; node < nodes.size(); ++node)
      if (nodes[node].edges.size() > 1 && !isComputedGoto(node))
        emitOutcomes(node);
    protectFromSecondReturns();
    for (BasicBlock *block : edgeBlocks)
      removeJump(*block);
  }

private:
  const format::Node &described(uint32_t node) const {
    return plan.description.nodes[node];
  }
  bool isComputedGoto(uint32_t node) const {
    return described(node).decision.kind == format::DecisionKind::ComputedGoto;
  }
  uint32_t firstId() const { return plan.description.firstId; }

  AllocaInst *newLocal() {
    BasicBlock &entry = function.getEntryBlock();
    return IRBuilder<>(&entry, entry.begin())
        .CreateAlloca(builder.getInt64Ty(), nullptr, "covpath.state");
  }
  Value *load(AllocaInst *&local) {
    if (!local)
      local = newLocal();
    LoadInst *value = builder.CreateLoad(builder.getInt64Ty(), local);
    hideFromSanitizers(*value);
    return value;
  }
  void store(Value *value, AllocaInst *&local) {
    if (!local)
      local = newLocal();
    hideFromSanitizers(*builder.CreateStore(value, local));
  }

  /// Where each arrival brings one way, `number` already names the edge.
  bool needsEntered(uint32_t node) const {
    size_t arrivals = numbering.arrivals(node).size();
    return described(node).isCheckpoint && !nodes[node].edges.empty() &&
           arrivals > 1 && numbering.ways(node) > arrivals;
  }

  /// `targets` all have the same arrival from `from`.
  void emitArrival(uint32_t from, ArrayRef<uint32_t> targets) {
    uint32_t index = arrivalIndex.lookup({from, targets.front()});
    uint32_t increment = numbering.arrivals(targets.front())[index].increment;
    if (numbering.waysOut(from) == 1) {
      if (any_of(targets, [&](uint32_t to) { return numbering.ways(to) > 1; }))
        store(builder.getInt64(increment), number);
    } else if (needsEntered(from) || increment != 0) {
      Value *value = load(needsEntered(from) ? entered : number);
      store(increment == 0
                ? value
                : builder.CreateAdd(value, builder.getInt64(increment)),
            number);
    }
    if (any_of(targets, [&](uint32_t to) { return needsEntered(to); }))
      store(builder.getInt64(index), entered);
  }

  void emitStep(uint32_t node) {
    if (described(node).isCheckpoint)
      emitMarker(builder,
                 {builder.getInt64(firstId() + numbering.firstStepId(node)),
                  numbering.ways(node) > 1 ? load(number) : nullptr,
                  numbering.ways(node), plan.graph.coroutineHandle});
  }

  void emitMarks(uint32_t node) {
    for (auto [index, mark] : indexed(plan.sites[node].marks)) {
      builder.SetInsertPoint(mark.before);
      uint32_t id = firstId() + numbering.markId(node, index + 1);
      if (mark.onlyEnds)
        emitEndMarker(builder, id, firstId() + Numbering::tailCallId);
      else
        emitMarker(builder, {.base = builder.getInt64(id),
                             .frame = plan.graph.coroutineHandle});
    }
  }

  void emitInside(uint32_t node) {
    builder.SetInsertPoint(plan.sites[node].step);
    emitStep(node);
    const SourceNode &source = nodes[node];
    if (source.edges.size() != 1 && !isComputedGoto(node))
      return;
    // What follows the last item may be shared with other nodes.
    builder.SetInsertPoint(source.items.back().at);
    emitArrival(node,
                to_vector(map_range(source.edges, [](const SourceEdge &edge) {
                  return edge.to;
                })));
  }

  /// Of a formula with probes.
  struct Counter {
    const format::Formula &formula;
    uint32_t firstId;
    std::vector<uint32_t> ways;
    AllocaInst *vector = nullptr;
  };
  struct CountedCondition {
    Counter *counter;
    uint32_t index;
  };

  void emitVector(Counter &counter, Value *vector) {
    emitMarker(builder, {builder.getInt64(counter.firstId), vector,
                         counter.ways.front(), plan.graph.coroutineHandle});
  }

  void prepareFormula(uint32_t index) {
    const format::Formula &formula = plan.description.formulas[index];
    if (format::idCountOf(formula) == 0)
      return;
    Counter &counter = counters.emplace_back(
        Counter{formula, firstId() + numbering.firstVectorId(index),
                format::countWays(formula)});
    Instruction *lastJump = plan.lastJumps[index];
    for (uint32_t at = 0; at + (lastJump ? 1 : 0) < formula.conditions.size();
         ++at)
      conditions[formula.conditions[at].node] = {&counter, at};
    if (!lastJump)
      return;
    builder.SetInsertPoint(lastJump);
    Use *operand = format::conditionUse(*lastJump);
    // The probe and the program must agree even on an uninitialised value.
    operand->set(builder.CreateFreeze(*operand));
    Value *isFalse =
        builder.CreateZExt(builder.CreateNot(*operand), builder.getInt64Ty());
    emitVector(counter, builder.CreateAdd(load(counter.vector), isFalse));
  }

  void emitOutcome(CountedCondition at, unsigned outcome) {
    Counter &counter = *at.counter;
    const format::Condition &condition = counter.formula.conditions[at.index];
    bool isLast = condition.next[outcome] >= counter.formula.conditions.size();
    if (isLast ? !counter.formula.probesAll : at.index != 0 && outcome == 0)
      return;
    Value *vector =
        builder.getInt64(outcome == 0 ? 0 : counter.ways[condition.next[0]]);
    if (at.index != 0)
      vector = builder.CreateAdd(load(counter.vector), vector);
    if (isLast)
      emitVector(counter, vector);
    else
      store(vector, counter.vector);
  }

  void emitEdge(uint32_t from, uint32_t to, Instruction *place) {
    builder.SetInsertPoint(place);
    if (auto found = conditions.find(from); found != conditions.end())
      emitOutcome(found->second, nodes[from].edges.front().to == to ? 0 : 1);
    emitArrival(from, {to});
    if (!nodes[to].items.empty())
      return;
    emitStep(to);
    if (!nodes[to].edges.empty())
      emitArrival(to, {nodes[to].edges.front().to});
  }

  void emitOutcomes(uint32_t node) {
    const std::vector<SourceEdge> &edges = nodes[node].edges;
    if (edges.front().outcome.exits.empty()) {
      for (auto [edge, arm] :
           zip(edges, branchOn(*nodes[node].items.back().at)))
        emitEdge(node, edge.to, arm);
      return;
    }
    for (const SourceEdge &edge : edges)
      for (Instruction *place : placesOn(edge.outcome)) {
        emitEdge(node, edge.to, place);
        edgeBlocks.push_back(place->getParent());
      }
  }

  void emitReturns() {
    uint32_t tailCallId = firstId() + Numbering::tailCallId;
    for (BasicBlock &block : function) {
      if (CallInst *call = block.getTerminatingMustTailCall()) {
        builder.SetInsertPoint(call);
        emitMarker(builder, {builder.getInt64(tailCallId)});
      } else if (plan.marksReturns && isa<ReturnInst>(block.getTerminator())) {
        builder.SetInsertPoint(block.getTerminator());
        emitEndMarker(builder, firstId() + Numbering::returnId, tailCallId);
      }
    }
  }

  /// After a `longjmp`, or in the parent after `vfork`, the state must be what
  /// it was at the call.
  void protectFromSecondReturns() {
    SmallVector<Instruction *> calls;
    for (Instruction &instruction : instructions(function))
      if (returnsTwice(instruction))
        calls.push_back(&instruction);
    SmallVector<AllocaInst *> state{number, entered};
    for (const Counter &counter : counters)
      state.push_back(counter.vector);
    for (Instruction *call : calls) {
      for (AllocaInst *local : state) {
        if (!local)
          continue;
        AllocaInst *saved = newLocal();
        builder.SetInsertPoint(call);
        builder.CreateStore(load(local), saved, /*isVolatile=*/true);
        builder.SetInsertPoint(afterCall(*call));
        store(builder.CreateLoad(builder.getInt64Ty(), saved, true), local);
      }
    }
  }

  Function &function;
  const Plan &plan;
  const std::vector<SourceNode> &nodes;
  const Numbering &numbering;
  IRBuilder<> builder;
  DenseMap<std::pair<uint64_t, uint64_t>, uint32_t> arrivalIndex;
  SmallVector<BasicBlock *> edgeBlocks;
  std::deque<Counter> counters;
  DenseMap<uint32_t, CountedCondition> conditions; ///< By node.
  AllocaInst *number = nullptr, *entered = nullptr;
};

} // namespace

void addProbes(Function &function, const Plan &plan) {
  Prober(function, plan).run();
}

} // namespace covpath::pass
