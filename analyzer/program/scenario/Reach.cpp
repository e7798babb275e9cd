// Says what a call can come to do.

#include "scenario/Reach.h"

#include "ir/Bitcode.h"
#include "ir/Libc.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace covpath::scenario {
namespace {

/// It calls nothing back, and throws nothing.
bool alwaysReturns(StringRef symbol) {
  using enum ir::LibcFunction::Trait;
  return (ir::libcFunction(symbol).traits &
          (ReadOnly | OnlySetsErrno | WritesArguments | UsesStreams)) != 0;
}

} // namespace

Function *Reach::withinModule(Function &function) {
  return function.isDeclaration() || function.isInterposable() ||
                 errorToBool(ir::readBody(function))
             ? nullptr
             : &function;
}

void Reach::add(const Instruction &instruction, Callees &callees) const {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return;
  auto *callee = dyn_cast<Function>(
      call->getCalledOperand()->stripPointerCastsAndAliases());
  if (callee && callee->isIntrinsic())
    callees.isOpen |= call->doesNotReturn();
  else if (Function *body = callee ? resolve(*callee) : nullptr)
    callees.bodies.insert(body);
  else
    callees.isOpen |= !callee || !callee->isDeclaration() ||
                      !alwaysReturns(callee->getName());
}

const Reach::Callees &Reach::of(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  auto [entry, isNew] =
      known.try_emplace(call ? call->getCalledOperand() : nullptr);
  Callees &callees = entry->second;
  if (isNew)
    add(instruction, callees);
  for (size_t next = 0; isNew && next < callees.bodies.size(); ++next)
    for (const Instruction &inner : instructions(*callees.bodies[next]))
      add(inner, callees);
  return callees;
}

} // namespace covpath::scenario
