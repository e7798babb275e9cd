// Finds where a call can go, and executes one that is not followed.

#include "prove/Calls.h"

using namespace llvm;
using covpath::logic::Op;

namespace covpath::prove {
namespace {

/// A pointer is searched for so many choices, and a call may go to so many
/// functions.
constexpr unsigned maxChoices = 64, maxChoiceDepth = 10, maxCallees = 16;

} // namespace

/// Returns false if it can be something else than a known function, or null.
bool Calls::findPointees(Term pointer, ValueSet &pointees,
                         unsigned &stepsLeft) {
  logic::Node node = machine.terms[pointer];
  if (const Object *object = machine.memory.placeOf(pointer, 0).object) {
    if (object->kind != Object::Function || object->address != pointer ||
        !object->symbol)
      return false;
    pointees.add({{}, {*object->symbol}});
    return true;
  }
  if (node.op != Op::Ite)
    return machine.terms.constantOf(pointer) == 0;
  if (stepsLeft == 0)
    return false;
  --stepsLeft;
  return findPointees(node.slots[1], pointees, stepsLeft) &&
         findPointees(node.slots[2], pointees, stepsLeft);
}

/// Two functions may share an address, but then they do the same.
Term Calls::isAddressOf(Term pointer, SymbolId function, unsigned depth) {
  logic::Terms &terms = machine.terms;
  logic::Node node = terms[pointer];
  const Object *object = machine.memory.placeOf(pointer, 0).object;
  if (object && object->kind == Object::Function && object->symbol)
    return object->symbol == function ? Term::True : Term::False;
  if (!object && node.op == Op::Ite && depth < maxChoiceDepth) {
    Term ifTrue = isAddressOf(node.slots[1], function, depth + 1);
    return terms.ite(node.slots[0], ifTrue,
                     isAddressOf(node.slots[2], function, depth + 1));
  }
  const GlobalValue *global = machine.program.bitcodeOf(function);
  return global ? terms.apply(Op::Equal, pointer,
                              machine.valueOf(*global, {}).bits)
                : terms.variable(1);
}

SmallVector<Calls::Callee, 1> Calls::calleesOf(const CallBase &call) {
  Program &program = machine.program;
  if (std::optional<SymbolId> callee = program.calleeOf(call))
    return {{program.fits(call, *callee) ? callee : std::nullopt}};
  SmallVector<Callee, 1> callees;
  for (SymbolId pointee :
       machine.knowledge.pointeesOf(*program.symbolOf(*call.getFunction()))
           .value_or(std::vector<SymbolId>()))
    if (program.fits(call, pointee))
      callees.push_back({pointee});
  if (callees.empty() || callees.size() > maxCallees)
    return {{}};
  return callees;
}

SmallVector<Calls::Callee, 1> Calls::calleesOf(const CallBase &call,
                                               const Frame &frame) {
  SmallVector<Callee, 1> callees = calleesOf(call);
  if (machine.program.calleeOf(call))
    return callees;
  ValueSet pointees;
  unsigned stepsLeft = maxChoices;
  if (findPointees(machine.valueOf(*call.getCalledOperand(), frame).bits,
                   pointees, stepsLeft) &&
      !pointees.functions.empty() && pointees.functions.size() <= maxCallees &&
      all_of(pointees.functions,
             [&](SymbolId one) { return machine.program.fits(call, one); })) {
    callees.clear();
    for (SymbolId pointee : pointees.functions)
      callees.push_back({pointee});
  }
  for (Callee &callee : drop_end(callees))
    callee.condition = goesTo(call, *callee.symbol, frame);
  return callees;
}

bool Calls::mayGoTo(const CallBase &call, SymbolId function) {
  const Knowledge &knowledge = machine.knowledge;
  if (std::optional<SymbolId> callee = machine.program.calleeOf(call))
    return knowledge.linkage[*callee].definition == function ||
           is_contained(knowledge.linkage[*callee].namesakes, function);
  SymbolId caller = *machine.program.symbolOf(*call.getFunction());
  return machine.program.fits(call, function) &&
         any_of(knowledge.values.linksTo(function), [&](ValueFlow::Link link) {
           return link.caller == caller &&
                  link.call->kind == outline::Call::Indirect;
         });
}

Term Calls::goesTo(const CallBase &call, SymbolId function,
                   const Frame &frame) {
  if (machine.program.calleeOf(call))
    return Term::True;
  return isAddressOf(
      machine.settle(machine.valueOf(*call.getCalledOperand(), frame)),
      function);
}

const Effects &Calls::effectsOf(const CallBase &call, const Callee &callee) {
  static const Effects anything{Effects::Anything};
  const Knowledge &knowledge = machine.knowledge;
  return callee.symbol && (knowledge.linkage[*callee.symbol].definition ||
                           !call.isNoBuiltin())
             ? knowledge.effectsOf(*callee.symbol)
             : anything;
}

Datum Calls::execute(const CallBase &call, const Callee &callee,
                     const Frame &frame, MemoryId &version) {
  ++machine.executed;
  Memory &memory = machine.memory;
  const Effects &effects = effectsOf(call, callee);
  std::vector<Place> places;
  forEachWrittenArgument(
      effects, call.arg_size(),
      [&](uint32_t index, const outline::Extent &extent) {
        const Value &argument = *call.getArgOperand(index);
        if (argument.getType()->isPointerTy())
          places.push_back(memory.placeOf(
              machine.terms.apply(Op::Add,
                                  machine.valueOf(argument, frame).bits,
                                  extent.offset),
              extent.size));
      });
  version = ir::returnsTwice(call)
                ? memory.unknown()
                : memory.clobber(memory.scramble(version, std::move(places)),
                                 effects);
  if (call.use_empty())
    return {};
  std::optional<Datum> result;
  if (callee.symbol && !call.isNoBuiltin())
    result = library.resultOf(call, *callee.symbol, frame, version);
  if (!result) {
    result = machine.arbitrary(*call.getType());
    if (callee.symbol && call.getType()->isIntOrPtrTy())
      machine.lemmas.addResult(result->bits, machine.knowledge, *callee.symbol);
  }
  library.expectSuccess(call, result->bits, frame);
  return *result;
}

} // namespace covpath::prove
