// Runs a function's blocks on terms, all ways at once.

#include "prove/Flow.h"

#include "prove/Loops.h"

using namespace llvm;

namespace covpath::prove {
namespace {

/// A caller's loops get exact turns only until the machine has executed this
/// much.
constexpr uint64_t callerUnrollBudget = 3000;

const Point *commonDominator(const Point *a, const Point *b) {
  while (a != b)
    if (a->depth > b->depth)
      a = a->dominator;
    else
      b = b->dominator;
  return a;
}

} // namespace

Term Exploration::guardBetween(const Point *top, const Point *point) {
  SmallVector<const Point *> below;
  for (; point != top && !(point->lastGuard && point->lastGuard->first == top);
       point = point->dominator)
    below.push_back(point);
  Term all = point == top ? Term::True : point->lastGuard->second;
  for (const Point *next : reverse(below)) {
    all = machine.terms.both(all, next->guard);
    next->lastGuard = {top, all};
  }
  return all;
}

Point *Flow::newPoint(const Point *dominator, Term guard, uint64_t share) {
  Point &point = exploration.points.emplace_back(
      dominator, guard, share, dominator ? dominator->depth + 1 : 0);
  point.level = level;
  return &point;
}

bool Flow::isWanted(const BasicBlock &block) const {
  if (leg)
    return !cfg.starts.contains(&block) || is_contained(leg->ends, &block);
  return !isCaller() || exploration.chain[level].leadingBlocks.contains(&block);
}

void Flow::standAt(const Instruction &instruction) {
  machine.memory.position.resize(exploration.chain.size() - level + callDepth);
  machine.memory.position.back() = &instruction;
}

std::optional<State> Flow::arrive(const BasicBlock *block) {
  std::vector<Edge> edges = std::exchange(pending[block], {});
  if (edges.empty())
    return std::nullopt;
  const Point *top = edges.front().from;
  const Lemma *known = edges.front().known;
  for (const Edge &edge : edges) {
    top = commonDominator(top, edge.from);
    known = commonLemmas(known, edge.known);
  }
  SmallVector<Term> guards;
  SmallVector<MemoryId> memories;
  uint64_t share = 0;
  Term any = Term::False;
  for (const Edge &edge : edges) {
    guards.push_back(
        terms.both(exploration.guardBetween(top, edge.from), edge.condition));
    any = terms.either(any, guards.back());
    memories.push_back(edge.memory);
    share += edge.share;
  }
  if (any == Term::False)
    return std::nullopt;
  State state{newPoint(top, share == top->share ? Term::True : any, share),
              machine.memory.merge(guards, memories),
              {},
              known};
  for (size_t index = 0; index < edges.front().phis.size(); ++index) {
    auto values =
        map_range(edges, [&](const Edge &edge) { return edge.phis[index]; });
    state.phis.push_back(choose(terms, guards, to_vector(values)));
  }
  return state;
}

SmallVector<Datum, 2> Flow::arbitraryPhis(const BasicBlock &block) {
  SmallVector<Datum, 2> phis;
  for (const PHINode &phi : block.phis())
    phis.push_back(
        machine.arbitrary(*phi.getType(), machine.program.mayBePoison(phi)));
  return phis;
}

std::optional<State> Flow::runFunction(State start) {
  start.point = newPoint(start.point, Term::True, exploration.random());
  if (level == 0 && callDepth == 0 && exploration.entryVisitor) {
    exploration.entryVisitor(start, frame);
    return std::nullopt;
  }
  runBody(nullptr, start);
  return arrive(nullptr);
}

void Flow::runBody(const Loop *loop, const State &start) {
  const Blocks &blocks = cfg.bodyOf(loop);
  runBlock(*blocks.front(), start);
  for (const BasicBlock *block : drop_begin(blocks)) {
    std::optional<State> state = arrive(block);
    if (state && cfg.loops.isLoopHeader(block))
      runLoop(*cfg.loops.getLoopFor(block), *state);
    else if (state)
      runBlock(*block, *state);
  }
}

void Flow::runLoop(const Loop &loop, State state) {
  const BasicBlock *header = loop.getHeader();
  SmallVector<Datum, 2> entry = state.phis;
  ++exploration.loopCount;
  uint64_t until = level == 0 || exploration.isCompact
                       ? exploration.unrollUntil
                       : std::min(exploration.unrollUntil, callerUnrollBudget);
  for (unsigned turn = 0; machine.executed < until &&
                          (turn == 0 || turn < exploration.leastTurns ||
                           endsSoon(loop, cfg, frame, terms, turn));
       ++turn) {
    exploration.hasUnrolled |= turn > 0;
    runBody(&loop, state);
    std::optional<State> next = arrive(header);
    if (!next)
      return;
    state = std::move(*next);
  }
  if (exploration.isBounded)
    return;
  standAt(header->front());
  State start{state.point,
              afterTurns(loop, frame, state.memory, machine, exploration.calls,
                         exploration.loopEffects.emplace_back()),
              arbitraryPhis(*header), state.known};
  if (level == 0)
    for (Datum phi : start.phis)
      exploration.loopVariables.push_back(phi.bits);
  if (exploration.unrollUntil == 0) {
    start.point = newPoint(state.point, Term::True, state.point->share);
    runBody(&loop, start);
    pending.erase(header);
    return;
  }
  start.point = newPoint(state.point, terms.late(), exploration.random());
  start.point->isInvariant = true;
  GeneralTurn &turn = exploration.turns.emplace_back(
      &loop, entry, state, start, std::nullopt, boundsOf(loop, frame, machine));
  runBody(&loop, start);
  turn.next = arrive(header);
}

void Flow::runBlock(const BasicBlock &block, const State &state) {
  state.point->block = &block;
  if (level == 0 && callDepth == 0 && !leg && cfg.starts.contains(&block))
    exploration.visitor(block, state, frame);
  for (auto [phi, datum] : zip(block.phis(), state.phis))
    frame.values[&phi] = datum;
  Edge onward{state.point, Term::True, state.point->share, state.memory,
              state.known};
  // A cycle with several entries is reached from its dominator, in any state,
  // even if a call in this block never returns.
  for (const BasicBlock *target :
       leg ? Blocks() : cfg.irreducibleBelow(block)) {
    Edge edge = branchOff(onward);
    edge.memory = machine.memory.unknown();
    edge.phis = arbitraryPhis(*target);
    pending[target].push_back(std::move(edge));
  }
  for (const Instruction &instruction :
       make_range(block.getFirstNonPHIIt(), block.end())) {
    const auto *invoke = dyn_cast<InvokeInst>(&instruction);
    standAt(instruction);
    if (isCaller() && exploration.chain[level].calls.contains(&instruction))
      descend(cast<CallBase>(instruction), onward);
    if (invoke && !leg &&
        (isCaller() ? isWanted(*invoke->getUnwindDest())
                    : cfg.leadsOn(*invoke->getUnwindDest()))) {
      Edge unwinding = branchOff(onward);
      unwinding.memory = machine.memory.clobber(unwinding.memory);
      send(block, *invoke->getUnwindDest(), std::move(unwinding));
    }
    runInstruction(instruction, onward);
  }
  leave(block, std::move(onward));
}

void Flow::runInstruction(const Instruction &instruction, Edge &onward) {
  if (const CallBase *call = asFunctionCall(instruction))
    return runCall(*call, onward);
  if (std::optional<Datum> classes = exploration.calls.library.readClasses(
          instruction, frame, onward.memory)) {
    frame.values[&instruction] = *classes;
    return;
  }
  machine.execute(instruction, frame, onward.memory);
  if (std::optional<Term> pointer =
          machine.dereferencedBy(instruction, frame)) {
    const Instruction &shown =
        *machine.memory.position[exploration.chain.size() - 1 - level];
    onward.known = machine.lemmas.extend(
        onward.known, {*pointer,
                       terms.negate(terms.apply(logic::Op::Equal, *pointer, 0)),
                       {format::Cause::Dereference, relativeLine(shown), 0,
                        exploration.chain[level].caller}});
  }
}

/// A way that may or may not be taken in the place of `onward`.
Flow::Edge Flow::branchOff(Edge &onward) {
  Term isTaken = terms.variable(1);
  Edge edge{onward.from, terms.both(onward.condition, isTaken),
            exploration.random(), onward.memory, onward.known};
  onward.condition = terms.both(onward.condition, terms.negate(isTaken));
  onward.share -= edge.share;
  return edge;
}

void Flow::leave(const BasicBlock &block, Edge onward) {
  if (const auto *exit = dyn_cast<ReturnInst>(block.getTerminator())) {
    if (exit->getReturnValue())
      onward.phis = {machine.valueOf(*exit->getReturnValue(), frame)};
    pending[nullptr].push_back(std::move(onward));
    return;
  }
  bool takesAll = true;
  auto ways =
      machine.waysOn(*block.getTerminator(), frame, [&](const BasicBlock &to) {
        takesAll &= isWanted(to);
        return isWanted(to);
      });
  for (const Machine::Way &way : ways) {
    Edge edge{onward.from, terms.both(onward.condition, way.condition),
              takesAll && &way == &ways.back() ? onward.share
                                               : exploration.random(),
              onward.memory, onward.known};
    onward.share -= edge.share;
    send(block, *way.to, std::move(edge));
  }
}

void Flow::send(const BasicBlock &from, const BasicBlock &to, Edge edge) {
  if (edge.condition == Term::False || (!leg && cfg.isIrreducible(from, to)))
    return;
  for (const PHINode &phi : to.phis())
    edge.phis.push_back(
        machine.valueOf(*phi.getIncomingValueForBlock(&from), frame));
  pending[&to].push_back(std::move(edge));
}

std::optional<Flow::Arrivals> Flow::runLeg(const BasicBlock &start, State state,
                                           uint32_t node) {
  leg = cfg.legFrom(start, node);
  if (!leg || leg->ends.empty())
    return std::nullopt;
  state.point = newPoint(nullptr, Term::True, 0);
  runBlock(start, state);
  std::vector<const Point *> ran;
  for (const BasicBlock *block : drop_begin(leg->order)) {
    std::optional<State> next = arrive(block);
    if (!next)
      continue;
    ran.push_back(next->point);
    next->point->block = block;
    if (cfg.isQuietHeader(*block))
      runLoop(*cfg.loops.getLoopFor(block), *next);
    else
      runBlock(*block, *next);
  }
  Arrivals arrivals;
  for (const BasicBlock *end : leg->ends) {
    std::optional<State> last = arrive(end);
    if (!last)
      continue;
    // A block that only some ways ran again would leave its values mixed up.
    for (const Point *point : ran)
      if (cfg.dominators.dominates(point->block, end) &&
          commonDominator(point, last->point) != point)
        return std::nullopt;
    arrivals.emplace_back(end, std::move(*last));
  }
  return arrivals;
}

} // namespace covpath::prove
