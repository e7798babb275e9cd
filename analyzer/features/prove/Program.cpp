// The bitcode of one map, and what may be assumed about its functions.

#include "prove/Program.h"

#include "ir/Bitcode.h"
#include "ir/Libc.h"
#include "support/DebugLog.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace covpath::prove {
namespace {

/// In instructions, before and after locals are promoted.
constexpr size_t maxRawHelperSize = 400, maxHelperSize = 150;

/// The attribute `pure` alone is not trusted, since people put it on functions
/// that fill a cache.
bool isReadOnlyLibraryCall(const CallBase &call) {
  return call.onlyReadsMemory() && ir::libcFunction(ir::externalCallee(call))
                                       .is(ir::LibcFunction::ReadOnly);
}

/// The address that a plain store, copy or fill writes to; or null.
const Value *plainTarget(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return store->isSimple() ? store->getPointerOperand() : nullptr;
  const auto *block = dyn_cast<MemIntrinsic>(&instruction);
  return block && !block->isVolatile() ? block->getRawDest() : nullptr;
}

bool onlyAccesses(const Value &address) {
  return all_of(address.users(), [&](const User *user) {
    if (isa<GetElementPtrInst>(user))
      return user->getType()->isPointerTy() && onlyAccesses(*user);
    if (const auto *load = dyn_cast<LoadInst>(user))
      return load->isSimple();
    const auto *step = cast<Instruction>(user);
    if (isa<StoreInst>(step) && step->getOperand(0) == &address)
      return false;
    return plainTarget(*step) || step->isLifetimeStartOrEnd();
  });
}

} // namespace

bool neverEscapes(const AllocaInst &local) {
  return isa<ConstantInt>(local.getArraySize()) && onlyAccesses(local);
}

Expected<std::unique_ptr<Program>>
Program::read(const store::Map &map, ArrayRef<std::string> wrapped) {
  auto program = std::make_unique<Program>();
  program->module = COVPATH_TRY(ir::readModule(map, program->context));
  markWrapped(*program->module, wrapped);
  return program;
}

Function *Program::bitcodeOf(StringRef symbol) {
  return valueOrLog(ir::findFunction(*module, symbol)).value_or(nullptr);
}

const ControlFlow *Program::controlFlowOf(StringRef symbol) {
  Function *function = bitcodeOf(symbol);
  return function ? controlFlowOf(*function) : nullptr;
}

const ControlFlow *Program::controlFlowOf(Function &function) {
  std::unique_ptr<ControlFlow> &cfg = controlFlows[&function];
  if (!cfg)
    cfg = std::make_unique<ControlFlow>(function);
  return cfg.get();
}

Function *Program::finalCallee(const CallBase &call) {
  Value *target = call.getCalledOperand();
  // A constructor's variant is often an alias of the other.
  if (auto *alias = dyn_cast<GlobalAlias>(target); alias && isFinal(*alias))
    target = alias->getAliasee();
  auto *callee = dyn_cast<Function>(target);
  if (!callee || mayBeBuiltin(call, *callee) ||
      callee->getFunctionType() != call.getFunctionType() ||
      !isFinal(*callee) || callee->hasFnAttribute(Attribute::Naked) ||
      ir::isCoroutine(*callee) || ir::returnsTwice(call) ||
      errorToBool(ir::readBody(*callee)))
    return nullptr;
  return callee;
}

const ControlFlow *Program::helperOf(const CallBase &call) {
  Function *callee = finalCallee(call);
  if (!callee || callee->isVarArg() || call.hasByValArgument())
    return nullptr;
  auto [isHelper, isNew] = helpers.try_emplace(callee);
  if (isNew)
    isHelper->second =
        callee->getInstructionCount() <= maxRawHelperSize &&
        none_of(instructions(*callee), ir::returnsTwice) &&
        controlFlowOf(*callee)->function.getInstructionCount() <=
            maxHelperSize &&
        // The optimiser may drop a call of what claims to be pure.
        ((controlFlowOf(*callee)->loops.empty() &&
          !callee->onlyReadsMemory()) ||
         !writesMemory(*callee));
  return isHelper->second ? controlFlowOf(*callee) : nullptr;
}

bool Program::writesMemory(Function &function) {
  // A call within a cycle counts as writing.
  if (auto [known, isNew] = writers.try_emplace(&function, true); !isNew)
    return known->second;
  bool writes = any_of(instructions(function), [&](const Instruction &step) {
    const Value *target = plainTarget(step);
    return target ? !isa<AllocaInst>(getUnderlyingObject(target, 0))
                  : mayClobber(step);
  });
  return writers[&function] = writes;
}

bool Program::mayClobber(const Instruction &instruction) {
  if (plainTarget(instruction))
    return false;
  if (mayCallLibm(instruction))
    return true;
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return instruction.isAtomic() || instruction.mayWriteToMemory();
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(call))
    return !intrinsic->isAssumeLikeIntrinsic() && intrinsic->mayWriteToMemory();
  if (isArbitraryValue(*call) || isReadOnlyLibraryCall(*call))
    return false;
  Function *callee = finalCallee(*call);
  return !callee || writesMemory(*callee);
}

bool Program::isRelaxedFloat(const Value &value) {
  if (!value.getType()->isFPOrFPVectorTy() || isa<Constant>(value))
    return false;
  const auto *argument = dyn_cast<Argument>(&value);
  const Function *function =
      argument ? argument->getParent() : cast<Instruction>(value).getFunction();
  auto [entry, isNew] = relaxed.try_emplace(function);
  if (isNew)
    entry->second = relaxesFloats(*function);
  return entry->second;
}

/// A helper can pass on the result of an overflow.
bool Program::makesPoison(const Instruction &instruction) {
  if (isRelaxedFloat(instruction) ||
      any_of(instruction.operands(), [&](const Value *operand) {
        return isa<UndefValue>(operand) || isRelaxedFloat(*operand);
      }))
    return true;
  if (const auto *call = dyn_cast<CallBase>(&instruction))
    return isArbitraryValue(*call)
               ? cast<ConstantInt>(call->getArgOperand(0))->isOne()
               : call->getType()->isIntegerTy() && finalCallee(*call);
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand(), 0));
  if (instruction.isShift() || instruction.isIntDivRem()) {
    const auto *by = dyn_cast<ConstantInt>(instruction.getOperand(1));
    if (!by || by->isZero() || by->isMinusOne() ||
        (instruction.isShift() && by->uge(by->getBitWidth())))
      return true;
  }
  return isa<FPToSIInst, FPToUIInst>(instruction) ||
         (!isa<GetElementPtrInst, PossiblyExactOperator>(instruction) &&
          instruction.hasPoisonGeneratingFlags());
}

void Program::findPoison(const Function &function) {
  SmallVector<const Value *> work;
  DenseMap<const Type *, SmallVector<const Value *>> loadsByType;
  for (const Instruction &instruction : instructions(function)) {
    if (makesPoison(instruction))
      work.push_back(&instruction);
    else if (isa<LoadInst>(instruction))
      loadsByType[instruction.getType()].push_back(&instruction);
  }
  while (!work.empty()) {
    const Value *value = work.pop_back_val();
    if (!poisoned.insert(value).second)
      continue;
    for (const User *user : value->users()) {
      if (!isa<LoadInst, StoreInst>(user))
        work.push_back(user);
      else if (isa<StoreInst>(user) && user->getOperand(0) == value)
        append_range(work, std::exchange(loadsByType[value->getType()], {}));
    }
  }
}

bool Program::mayBePoison(const Value &value) {
  const auto *instruction = dyn_cast<Instruction>(&value);
  if (!instruction)
    return !isa<Constant>(value) || isa<UndefValue>(value);
  if (poisonSearched.insert(instruction->getFunction()).second)
    findPoison(*instruction->getFunction());
  return poisoned.contains(&value);
}

} // namespace covpath::prove
