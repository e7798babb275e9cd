// Adds to a function the variables that count its visits to a query's points.
// It mirrors `scenario::Monitor`.
//
// Callees that hold a point are inlined, so that the variables can be locals.
// Any other call that may lead to such a point may make any number of visits.

#include "prove/Monitors.h"

#include "format/Anchors.h"
#include "scenario/Markers.h"
#include "scenario/Reach.h"
#include "support/DebugLog.h"

#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using covpath::scenario::anyNumber;
using covpath::scenario::Probe;

namespace covpath::prove {
namespace {

constexpr size_t maxInlinedSize = 20'000;

SmallVector<Instruction *> instructionsOf(Function &function) {
  return to_vector(make_pointer_range(instructions(function)));
}

/// Lets the line's tests and assignments give any values.
void ignoreLines(Function &function, const std::set<uint32_t> &lines) {
  for (Instruction *step : instructionsOf(function)) {
    if (!step->getDebugLoc() || !lines.contains(step->getDebugLoc().getLine()))
      continue;
    IRBuilder<> builder(step);
    if (isa<SwitchInst, StoreInst>(step))
      step->setOperand(0,
                       emitArbitrary(builder, step->getOperand(0)->getType()));
    else if (isa<CmpInst, TruncInst, CallBase>(step) &&
             step->getType()->isIntegerTy(1))
      step->replaceAllUsesWith(emitArbitrary(builder, step->getType()));
  }
}

class Monitor {
public:
  Monitor(Program &program, const graph::Project &project, Function &function,
          const scenario::Question &question)
      : program(program), project(project), function(function),
        question(question), query(*question.query), probes(query.probes()),
        builder(function.getContext()),
        reach([this](Function &callee) { return bodyOf(callee); }) {
    std::erase_if(
        probes, [](const Probe &probe) { return probe.kind == Probe::Unwind; });
  }

  Error add() {
    ignoreLines(function, question.ignoredLines);
    scenario::Marking marking(project, query.function, function);
    COVPATH_TRY(marking.add(probes));
    builder.SetInsertPoint(&function.getEntryBlock().front());
    hasTaken = newVariable(1, question.arcs.empty() ? 1 : 0);
    for (const scenario::Point &point : query.points)
      states.push_back({newVariable(point.most != anyNumber ? 32 : 64),
                        newVariable(1), newVariable(1)});
    for (scenario::Arc arc : question.arcs)
      marking.onArc(arc, [&](IRBuilderBase &inner) {
        inner.CreateStore(inner.getTrue(), hasTaken);
      });
    COVPATH_TRY(inlineCallees());
    SmallVector<Instruction *> all = instructionsOf(function);
    for (Instruction *step : all)
      for (const char *kind : {format::nodeAnchor, format::edgeAnchor})
        step->setMetadata(kind, nullptr);
    accepting = newEnd();
    rejecting = newEnd();
    accepting->front().setMetadata(
        format::nodeAnchor,
        MDNode::get(function.getContext(),
                    ConstantAsMetadata::get(builder.getInt32(acceptingNode))));
    for (Instruction *step : all)
      watch(*step);
    return Error::success();
  }

private:
  struct State {
    AllocaInst *visits, *isArmed, *isDone;
  };

  AllocaInst *newVariable(unsigned width, uint64_t value = 0) {
    AllocaInst *variable = builder.CreateAlloca(builder.getIntNTy(width));
    builder.CreateStore(builder.getIntN(width, value), variable);
    return variable;
  }
  Value *read(AllocaInst *variable) {
    return builder.CreateLoad(variable->getAllocatedType(), variable);
  }
  void raise(AllocaInst *flag, Value *value) {
    builder.CreateStore(builder.CreateOr(read(flag), value), flag);
  }

  BasicBlock *newEnd() {
    BasicBlock *block =
        BasicBlock::Create(function.getContext(), "", &function);
    IRBuilder<>(block).CreateUnreachable();
    return block;
  }

  void leaveIf(Value *condition, BasicBlock *end) {
    Instruction *next = &*builder.GetInsertPoint();
    BasicBlock *before = next->getParent(),
               *after = before->splitBasicBlock(next);
    ReplaceInstWithInst(before->getTerminator(),
                        BranchInst::Create(end, after, condition));
    builder.SetInsertPoint(next);
  }

  std::optional<SymbolId> definitionOf(const Function &callee) const {
    std::optional<SymbolId> symbol = program.symbolOf(callee);
    return symbol ? program.summaries.linkage[*symbol].definition
                  : std::nullopt;
  }

  Function *bodyOf(const Function &callee) {
    std::optional<SymbolId> definition = definitionOf(callee);
    auto *body =
        definition ? dyn_cast_or_null<Function>(program.bitcodeOf(*definition))
                   : nullptr;
    return body && !body->empty() ? body : nullptr;
  }

  /// The function of the project, if one of the points of a callee lies in it.
  std::optional<FunctionId> holderOf(const Function &body) const {
    const Symbol &symbol = program.summaries.linkage[*program.symbolOf(body)];
    std::optional<FunctionId> id =
        symbol.measured ? project.copies[symbol.map][*symbol.measured].function
                        : std::nullopt;
    return id != query.function && any_of(probes,
                                          [&](const Probe &probe) {
                                            return probe.function == id;
                                          })
               ? id
               : std::nullopt;
  }

  bool leadsToPoint(const Instruction &step) {
    return any_of(reach.of(step).bodies,
                  [&](const Function *body) { return holderOf(*body); });
  }

  Error inlineCallees() {
    std::map<SymbolId, Function *> marked;
    SmallVector<CallBase *> calls;
    for (Instruction &step : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&step))
        calls.push_back(call);
    for (size_t next = 0;
         next < calls.size() && function.getInstructionCount() < maxInlinedSize;
         ++next) {
      CallBase &call = *calls[next];
      Function *body =
          leadsToPoint(call) ? bodyOf(*reach.of(call).bodies.front()) : nullptr;
      if (!body || body->getFunctionType() != call.getFunctionType() ||
          !isInlineViable(*body).isSuccess())
        continue;
      if (std::optional<FunctionId> holder = holderOf(*body)) {
        auto [entry, isNew] = marked.try_emplace(*program.symbolOf(*body));
        if (isNew) {
          entry->second = program.setAside(entry->first);
          COVPATH_TRY(
              scenario::Marking(project, *holder, *entry->second).add(probes));
        }
        body = entry->second;
      }
      Value *callee = call.getCalledOperand();
      call.setCalledFunction(body);
      if (InlineFunctionInfo info; InlineFunction(call, info).isSuccess())
        append_range(calls, info.InlinedCallSites);
      else
        call.setCalledOperand(callee);
    }
    return Error::success();
  }

  Value *isDue(size_t point) {
    std::optional<size_t> before = query.predecessorOf(point);
    return before ? read(states[*before].isDone) : builder.getTrue();
  }

  void count(size_t index, Value *visits) {
    const scenario::Point &point = query.points[index];
    builder.CreateStore(visits, states[index].visits);
    if (point.most != anyNumber)
      leaveIf(builder.CreateICmpUGT(visits, builder.getInt32(point.most)),
              rejecting);
  }

  /// One visit at least is just `isDone`.
  static bool needsCount(const scenario::Point &point) {
    return point.least > 1 || point.most != anyNumber;
  }

  void fire(const Probe &probe) {
    for (auto [index, point, state] : enumerate(query.points, states)) {
      if (probe == point.probe.start())
        builder.CreateStore(isDue(index), state.isArmed);
      if (probe != point.probe)
        continue;
      raise(state.isDone,
            query.needsStart(index) ? read(state.isArmed) : isDue(index));
      if (needsCount(point))
        count(index,
              builder.CreateAdd(
                  read(state.visits),
                  ConstantInt::get(state.visits->getAllocatedType(), 1)));
    }
  }

  void visitAtWill() {
    for (auto [index, point, state] : enumerate(query.points, states)) {
      if (query.isOwn(point))
        continue;
      raise(state.isDone,
            builder.CreateAnd(isDue(index),
                              emitArbitrary(builder, builder.getInt1Ty())));
      if (!needsCount(point))
        continue;
      Value *old = read(state.visits),
            *more = emitArbitrary(builder, old->getType());
      count(index,
            builder.CreateSelect(builder.CreateICmpUGT(more, old), more, old));
    }
  }

  Value *isSatisfied() {
    Value *all = read(hasTaken);
    for (auto [point, state] : zip(query.points, states)) {
      if (point.least > 0)
        all = builder.CreateAnd(all, read(state.isDone));
      if (point.least > 1)
        all = builder.CreateAnd(
            all, builder.CreateICmpUGE(
                     read(state.visits),
                     ConstantInt::get(state.visits->getAllocatedType(),
                                      point.least)));
    }
    return all;
  }

  void watch(Instruction &step) {
    builder.SetInsertPoint(&step);
    if (std::optional<uint32_t> marker = scenario::markerOf(step)) {
      fire(probes[*marker]);
      step.eraseFromParent();
      return;
    }
    if (auto *call = dyn_cast<CallBase>(&step); call && isArbitraryValue(*call))
      return;
    bool isOpen = reach.of(step).isOpen;
    if (isOpen || leadsToPoint(step))
      visitAtWill();
    if (isOpen || isa<ReturnInst, ResumeInst>(step))
      leaveIf(isSatisfied(), accepting);
  }

  Program &program;
  const graph::Project &project;
  Function &function;
  const scenario::Question &question;
  const scenario::Query &query;
  std::vector<Probe> probes;
  IRBuilder<> builder;
  scenario::Reach reach;
  std::vector<State> states;
  AllocaInst *hasTaken = nullptr; ///< One of the question's edges.
  BasicBlock *accepting = nullptr, *rejecting = nullptr;
};

} // namespace

Function *addMonitor(Program &program, const graph::Project &project,
                     SymbolId function, const scenario::Question &question) {
  Function *code = program.setAside(function);
  if (!code || ir::isCoroutine(*code))
    return nullptr;
  if (Error error = Monitor(program, project, *code, question).add()) {
    logFailure("a query cannot be compiled: " + toString(std::move(error)));
    return nullptr;
  }
  return code;
}

} // namespace covpath::prove
