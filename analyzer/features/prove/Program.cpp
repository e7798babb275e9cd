// The bitcode of all maps, and what may be assumed about its functions.

#include "prove/Program.h"

#include "ir/Bitcode.h"
#include "support/DebugLog.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace covpath::prove {
namespace {

/// In instructions, after locals are promoted.
constexpr size_t maxHelperSize = 150;

} // namespace

const Program::Module &Program::moduleOf(MapId map) {
  auto [entry, isNew] = modules.try_emplace(map);
  Module &module = entry->second;
  if (isNew)
    module.bitcode = valueOrLog(ir::readModule(summaries.data.maps[map],
                                               context, needsTypes))
                         .value_or(nullptr);
  if (!isNew || !module.bitcode)
    return module;
  dataLayout = &module.bitcode->getDataLayout();
  append_range(module.globals,
               make_pointer_range(module.bitcode->global_values()));
  if (module.globals.size() != summaries.outlines.byMap[map].symbols.size())
    module.globals.clear();
  for (auto [index, global] : enumerate(module.globals))
    symbols[global] = summaries.linkage.symbolAt(map, index);
  if (summaries.linkage.hasOwnCopying)
    distrustCopying(*module.bitcode);
  return module;
}

std::optional<SymbolId> Program::symbolOf(const Value &value) const {
  auto found = symbols.find(&value);
  return found == symbols.end() ? std::nullopt : std::optional(found->second);
}

GlobalValue *Program::bitcodeOf(SymbolId symbol) {
  MapId map = summaries.linkage[symbol].map;
  const Module &module = moduleOf(map);
  if (module.globals.empty())
    return nullptr;
  GlobalValue *global = module.globals[static_cast<uint32_t>(symbol) -
                                       summaries.linkage.firstSymbols[map]];
  auto *function = dyn_cast<Function>(global);
  return function && errorToBool(ir::readBody(*function)) ? nullptr : global;
}

const ControlFlow *Program::controlFlowOf(SymbolId function) {
  auto [entry, isNew] = controlFlows.try_emplace(function);
  auto *bitcode =
      isNew ? dyn_cast_or_null<Function>(bitcodeOf(function)) : nullptr;
  if (bitcode && !bitcode->empty())
    entry->second = std::make_unique<ControlFlow>(*bitcode);
  return entry->second.get();
}

Function *Program::setAside(SymbolId function) {
  auto *original = dyn_cast_or_null<Function>(bitcodeOf(function));
  if (!original || original->empty())
    return nullptr;
  ValueToValueMapTy twins;
  Function *copy = CloneFunction(original, twins);
  copy->takeName(original);
  original->replaceUsesWithIf(
      copy, [](Use &use) { return !isa<BlockAddress>(use.getUser()); });
  std::ranges::replace(modules.at(summaries.linkage[function].map).globals,
                       original, copy);
  symbols[copy] = function;
  return original;
}

bool Program::fits(const CallBase &call, SymbolId callee) {
  const Linkage &linkage = summaries.linkage;
  const Symbol &target = linkage[linkage[callee].definition.value_or(callee)];
  return target.stored->type == signatureHash(*call.getFunctionType(), hasher);
}

const ControlFlow *Program::helperOf(const CallBase &call, SymbolId callee,
                                     const Knowledge &knowledge,
                                     bool isCompact) {
  std::optional<SymbolId> definition = summaries.linkage[callee].definition;
  if (!definition || !knowledge.mayBeFollowed(*definition) ||
      (!isCompact &&
       summaries.linkage[*definition].stored->size > 3 * maxHelperSize) ||
      call.hasByValArgument() || ir::returnsTwice(call))
    return nullptr;
  const ControlFlow *helper = controlFlowOf(*definition);
  if (!helper || (!isCompact && helper->size > maxHelperSize) ||
      helper->isReentered || helper->function.isVarArg() ||
      helper->function.getFunctionType() != call.getFunctionType())
    return nullptr;
  // The optimiser may drop a call of what claims to be pure.
  bool mayWrite = (isCompact || helper->loops.empty()) &&
                  !call.onlyReadsMemory() &&
                  !helper->function.onlyReadsMemory();
  return mayWrite || knowledge.effectsOf(callee).isEmpty() ? helper : nullptr;
}

const Escapes &Program::escapesOf(const AllocaInst &local) {
  auto [isReentered, isNew] = reentered.try_emplace(local.getFunction());
  if (isNew)
    isReentered->second =
        any_of(instructions(*local.getFunction()), ir::returnsTwice);
  return escapes.try_emplace(&local, local, isReentered->second).first->second;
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
               : call->getType()->isIntegerTy() && asFunctionCall(*call) &&
                     (!calleeOf(*call) ||
                      summaries.linkage[*calleeOf(*call)].definition);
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
