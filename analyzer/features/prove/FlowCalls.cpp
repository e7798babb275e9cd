// The part of a flow that goes into other functions: down a chain of callers,
// and into helpers.

#include "prove/Flow.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace covpath::prove {
namespace {

/// A helper's own calls are followed until it has executed this much.
constexpr uint64_t maxHelperWork = 400;
/// A compact model is that only until it has executed this much.
constexpr uint64_t maxCompactWork = 200'000;

} // namespace

bool Exploration::setChain(ArrayRef<SymbolId> functions) {
  for (SymbolId symbol : functions) {
    Level level{symbol, machine.program.controlFlowOf(symbol)};
    if (!level.cfg)
      return false;
    if (!chain.empty()) {
      level.caller = machine.knowledge.linkage[symbol].stored->hash;
      for (const Instruction &step : instructions(level.cfg->function))
        if (const CallBase *call = asFunctionCall(step);
            call && calls.mayGoTo(*call, chain.back().symbol))
          level.calls.insert(call);
    }
    Blocks work;
    for (const Instruction *call : level.calls)
      work.push_back(call->getParent());
    while (!work.empty())
      if (const BasicBlock *block = work.pop_back_val();
          level.leadingBlocks.insert(block).second)
        append_range(work, predecessors(block));
    chain.push_back(std::move(level));
  }
  return true;
}

void Exploration::run(bool knowsArguments) {
  const Level &root = chain.back();
  const Symbol &symbol = machine.knowledge.linkage[root.symbol];
  Frame frame = machine.enter(root.cfg->function);
  for (const Argument &argument : root.cfg->function.args())
    arguments.push_back(frame.values[&argument].bits);
  for (auto [argument, value] :
       zip(root.cfg->function.args(), symbol.stored->parameters))
    if (knowsArguments && argument.getType()->isIntOrPtrTy())
      machine.lemmas.addArgument(
          frame.values[&argument].bits,
          machine.knowledge.values.setOf(symbol.map, value),
          argument.getArgNo(), root.caller);
  Flow(*this, *root.cfg, frame, chain.size() - 1)
      .runFunction({nullptr, MemoryId::Initial});
}

Frame Flow::frameFor(const CallBase &call, const Function &callee) {
  Frame inner;
  for (auto [parameter, argument] : zip(callee.args(), call.args()))
    inner.values[&parameter] = machine.valueOf(*argument, frame);
  return inner;
}

void Flow::descend(const CallBase &call, const Edge &onward) {
  const Level &below = exploration.chain[level - 1];
  Term condition = terms.both(
      onward.condition, exploration.calls.goesTo(call, below.symbol, frame));
  if (condition == Term::False)
    return;
  exploration.chain[level].hasCalled = true;
  const Function &callee = below.cfg->function;
  Frame inner = frameFor(call, callee);
  State start{newPoint(onward.from, condition, exploration.random()),
              onward.memory,
              {},
              onward.known};
  // A structure that is passed by value is a copy.
  for (const Argument &parameter : callee.args()) {
    if (!parameter.hasByValAttr())
      continue;
    Memory &memory = machine.memory;
    uint64_t size = machine.sizeOf(parameter.getParamByValType());
    Term copy = machine.newObject({Object::Local}, /*mayBeNull=*/false);
    start.memory = memory.copy(
        start.memory, memory.placeOf(copy, size),
        memory.placeOf(std::exchange(inner.values[&parameter], {copy}).bits,
                       size));
  }
  Flow(exploration, *below.cfg, inner, level - 1).runFunction(start);
  standAt(call);
}

Flow::Outcome Flow::follow(const CallBase &call, const ControlFlow &helper,
                           const Edge &onward) {
  Frame inner = frameFor(call, helper.function);
  std::optional<State> end =
      Flow(exploration, helper, inner, level, callDepth + 1)
          .runFunction({nullptr, onward.memory, {}, onward.known});
  standAt(call);
  if (!end)
    return {Term::False, onward.memory, onward.known,
            machine.arbitrary(*call.getType())};
  return {exploration.guardBetween(nullptr, end->point), end->memory,
          end->known, end->phis.empty() ? Datum() : end->phis.front()};
}

Flow::Outcome Flow::runCallee(const CallBase &call, const Calls::Callee &callee,
                              const Edge &onward) {
  Program &program = machine.program;
  bool isCompact = exploration.isCompact && machine.executed < maxCompactWork;
  if (callDepth == 0 || isCompact)
    exploration.followUntil = machine.executed + maxHelperWork;
  const ControlFlow *helper =
      callee.symbol && callDepth < maxCallDepth &&
              machine.executed < exploration.followUntil
          ? program.helperOf(call, *callee.symbol, machine.knowledge, isCompact)
          : nullptr;
  if (!helper) {
    exploration.hasSummarised |=
        callee.symbol && machine.knowledge.linkage[*callee.symbol].definition;
    Outcome outcome{Term::True, onward.memory, onward.known};
    outcome.result =
        exploration.calls.execute(call, callee, frame, outcome.memory);
    return outcome;
  }
  Outcome outcome = follow(call, *helper, onward);
  // Only an invariant of the container makes these two agree.
  const Function *size = sizeBeside(helper->function);
  const ControlFlow *counter =
      size && size->arg_size() == 1 && size->getReturnType()->isIntegerTy(64) &&
              call.getType()->isIntegerTy(1)
          ? program.controlFlowOf(*program.symbolOf(*size))
          : nullptr;
  if (counter && machine.knowledge.mayBeFollowed(*program.symbolOf(*size))) {
    Term isZero = terms.apply(logic::Op::Equal,
                              follow(call, *counter, onward).result.bits, 0);
    outcome.known = machine.lemmas.extend(
        outcome.known,
        {outcome.result.bits,
         terms.apply(logic::Op::Equal, outcome.result.bits, isZero),
         {format::Cause::Known, 0, 0, 0, "`empty()` agrees with `size()`"}});
  }
  return outcome;
}

void Flow::runCall(const CallBase &call, Edge &onward) {
  SmallVector<Term, 1> conditions;
  SmallVector<MemoryId, 1> memories;
  SmallVector<Datum, 1> results, returns;
  std::optional<const Lemma *> known;
  for (const Calls::Callee &callee : exploration.calls.calleesOf(call, frame)) {
    if (callee.condition == Term::False)
      continue;
    Outcome outcome = runCallee(call, callee, onward);
    conditions.push_back(callee.condition);
    memories.push_back(outcome.memory);
    results.push_back(outcome.result);
    returns.push_back({outcome.returns});
    known = commonLemmas(known.value_or(outcome.known), outcome.known);
  }
  onward.memory = machine.memory.merge(conditions, memories);
  onward.known = known.value_or(nullptr);
  if (!call.use_empty())
    frame.values[&call] = choose(terms, conditions, results);
  if (Term goesOn = choose(terms, conditions, returns).bits;
      goesOn != Term::True) {
    onward.condition = terms.both(onward.condition, goesOn);
    onward.share = exploration.random();
  }
}

} // namespace covpath::prove
