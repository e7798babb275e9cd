// Makes the copy of the code that the harness runs.

#include "format/Harness.h"
#include "ir/Arithmetic.h"
#include "testgen/execute/Code.h"
#include "testgen/execute/Focus.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
namespace wire = covpath::format::harness;

namespace covpath::testgen {
namespace {

/// Of the callees. Those farthest from the targets run without events.
constexpr size_t maxWatchedInstructions = 20'000;

bool canTakeHooks(const Function &function) {
  return !function.isDeclaration() && !ir::isCoroutine(function) &&
         !function.hasFnAttribute(Attribute::Naked);
}

SetVector<const Function *> functionsToWatch(const Code &code) {
  SetVector<const Function *> watched;
  for (const Code::Target &target : code.targets)
    watched.insert(target.function);
  for (const Code::Target &target : code.targets)
    watched.insert(target.thunk);
  size_t size = 0;
  for (size_t next = 0; next < watched.size(); ++next)
    for (const Instruction &instruction : instructions(*watched[next]))
      for (const Value *operand : instruction.operands())
        if (const auto *callee =
                dyn_cast<Function>(operand->stripPointerCastsAndAliases()))
          if (canTakeHooks(*callee) && size < maxWatchedInstructions &&
              watched.insert(callee))
            size += callee->getInstructionCount();
  return watched;
}

bool needsEventBefore(const Instruction &instruction) {
  if (isa<StoreInst, ReturnInst, SwitchInst>(instruction))
    return true;
  if (const auto *branch = dyn_cast<BranchInst>(&instruction))
    return branch->isConditional() ||
           isa<PHINode>(branch->getSuccessor(0)->front());
  return isa<CallInst, InvokeInst>(instruction) &&
         (!isa<IntrinsicInst>(instruction) || isa<MemIntrinsic>(instruction));
}

bool needsEventAfter(const Instruction &instruction) {
  return !instruction.use_empty() && !instruction.isEHPad() &&
         !isa<CallBrInst>(instruction) && !instruction.getType()->isTokenTy();
}

class Hooker {
public:
  explicit Hooker(Code &code)
      : code(code), copy(CloneModule(*code.module, twins)),
        builder(*code.context) {
    StripDebugInfo(*copy);
  }

  std::unique_ptr<Module> run(bool isWatched) {
    if (isWatched) {
      for (const Function *function : functionsToWatch(code))
        watch(*function);
      for (auto [index, target] : enumerate(code.targets))
        addVisits(target, index);
    }
    for (const Function &function : *code.module)
      if (canTakeHooks(function))
        guard(function, isWatched);
    addLists();
    hookProbes(*copy);
    return std::move(copy);
  }

private:
  template <typename T> T &twinOf(const T &original) {
    return *cast<T>(twins[&original]);
  }
  void moveToStart(const BasicBlock &block) {
    BasicBlock &twin = twinOf(block);
    builder.SetInsertPoint(&twin, twin.getFirstInsertionPt());
  }
  void moveAfter(const Instruction &instruction) {
    if (const auto *call = dyn_cast<InvokeInst>(&instruction))
      moveToStart(*call->getNormalDest());
    else
      builder.SetInsertPoint(twinOf(instruction).getNextNode());
  }

  /// The new value is made from the old one.
  static void replace(Instruction &old, Value *value) {
    old.replaceUsesWithIf(value,
                          [&](Use &use) { return use.getUser() != value; });
  }

  Value *bitsOf(Value *value, bool isSigned = false) {
    Type *type = value->getType();
    if (ir::widthOf(*type) == 0)
      return builder.getInt64(0);
    return builder.CreateIntCast(
        builder.CreateBitOrPointerCast(value,
                                       builder.getIntNTy(ir::widthOf(*type))),
        builder.getInt64Ty(), isSigned);
  }

  void addEvent(Site site, Value *result = nullptr) {
    callHook(builder, "covpath_event",
             {builder.getInt32(code.sites.size()),
              result ? bitsOf(result) : builder.getInt64(0)});
    code.sites.push_back(site);
  }

  /// Returns the comparison's result, which the harness may turn round.
  Value *watchComparison(const CmpInst &original) {
    CmpInst &test = twinOf(original);
    Type *type = test.getOperand(0)->getType();
    if (code.comparisons.size() == wire::maxComparisons ||
        type->isIntegerTy(1) ||
        (ir::widthOf(*type) == 0 && !type->isX86_FP80Ty() &&
         !type->isFP128Ty()))
      return &test;
    auto kind =
        test.isUnsigned() ? wire::Operands::Unsigned : wire::Operands::Signed;
    if (isa<FCmpInst>(test))
      kind = wire::Operands::Floating;
    SmallVector<Value *> arguments{
        builder.getInt32(code.comparisons.size()),
        builder.getInt32(static_cast<uint32_t>(kind))};
    for (Value *operand : test.operands())
      arguments.push_back(
          bitsOf(isa<FCmpInst>(test)
                     ? builder.CreateFPCast(operand, builder.getDoubleTy())
                     : operand,
                 kind == wire::Operands::Signed));
    code.comparisons.push_back(&original);
    Value *flips = builder.CreateIsNotNull(
        callHook(builder, "covpath_compare", arguments, builder.getInt32Ty()));
    Value *result = builder.CreateXor(&test, flips);
    replace(test, result);
    return result;
  }

  void watch(const Function &function) {
    for (const BasicBlock &block : function) {
      moveToStart(block);
      if (block.isEntryBlock()) {
        addEvent({&function});
        for (const Argument &argument : function.args())
          addEvent({&argument}, &twinOf(argument));
      }
      for (const PHINode &phi : block.phis())
        addEvent({&phi}, &twinOf(phi));
    }
    for (const Instruction &instruction : instructions(function)) {
      builder.SetInsertPoint(&twinOf(instruction));
      if (needsEventBefore(instruction))
        addEvent({&instruction, true});
      if (isa<PHINode>(instruction) || !needsEventAfter(instruction))
        continue;
      moveAfter(instruction);
      const auto *test = dyn_cast<CmpInst>(&instruction);
      addEvent({&instruction},
               test ? watchComparison(*test) : &twinOf(instruction));
    }
  }

  void addVisits(const Code::Target &target, uint32_t index) {
    moveToStart(target.function->getEntryBlock());
    Value *call = callHook(builder, "covpath_enter", {}, builder.getInt32Ty());
    forEachVisit(
        *target.function, target.starts, builder,
        [&](const Value &original) { return &twinOf(original); },
        [&](uint32_t node) {
          callHook(builder, "covpath_visit",
                   {call, builder.getInt32(index), builder.getInt32(node)});
        });
  }

  void notePlace(const Instruction &instruction) {
    if (!canFault(instruction))
      return;
    addPlace(builder, code.places.size());
    code.places.push_back(&instruction);
  }

  void wrapCall(const CallBase &original) {
    CallBase &call = twinOf(original);
    using ir::LibcFunction;
    LibcFunction callee = ir::libcFunction(ir::externalCallee(original));
    guardCall(call, /*stopsPrograms=*/false);
    if (callee.is(LibcFunction::Drifts) && call.getType()->isIntegerTy()) {
      Value *drift = builder.CreateTrunc(
          callHook(builder, "covpath_drift", {}, builder.getInt64Ty()),
          call.getType());
      moveAfter(original);
      return replace(call, builder.CreateAdd(&call, drift));
    }
    if (!callee.is(LibcFunction::SignOnly) || call.arg_size() < 2 ||
        !call.getType()->isIntegerTy(32))
      return;
    moveAfter(original);
    Value *order = callHook(
        builder, "covpath_order",
        {&call, call.getArgOperand(0), call.getArgOperand(1),
         builder.getInt32(callee.is(LibcFunction::IgnoresCase) ? 1 : 0)},
        call.getType());
    replace(call, order);
  }

  /// Code that was compiled for UBSan has its checks.
  void guard(const Function &function, bool addsChecks) {
    bool isOwn = code.programmers.contains(&function);
    for (const BasicBlock &block : function) {
      builder.SetInsertPoint(twinOf(block).getTerminator());
      if (block.isEntryBlock() || !block.getSinglePredecessor() ||
          !block.getSinglePredecessor()->getSingleSuccessor())
        callHook(builder, "covpath_step", builder.getInt32(code.blockCount++));
      for (const Instruction &instruction : block) {
        builder.SetInsertPoint(&twinOf(instruction));
        if (isOwn && !instruction.isEHPad())
          notePlace(instruction);
        if (addsChecks)
          addCheck(twinOf(instruction));
        if (const auto *call = dyn_cast<CallBase>(&instruction))
          wrapCall(*call);
      }
    }
  }

  void addList(StringRef name, std::vector<Constant *> addresses) {
    addresses.push_back(ConstantPointerNull::get(builder.getPtrTy()));
    auto *type = ArrayType::get(builder.getPtrTy(), addresses.size());
    auto *list = cast<GlobalVariable>(copy->getOrInsertGlobal(name, type));
    list->setInitializer(ConstantArray::get(type, addresses));
  }

  void addLists() {
    std::vector<Constant *> thunks, globals;
    for (const Code::Target &target : code.targets)
      thunks.push_back(&twinOf(*target.thunk));
    for (const GlobalVariable &global : code.module->globals()) {
      if (global.isDeclaration() || global.isThreadLocal() ||
          global.hasAppendingLinkage() || globals.size() == wire::maxGlobals)
        continue;
      code.globals.push_back(&global);
      globals.push_back(&twinOf(global));
    }
    addList("covpath_thunks", std::move(thunks));
    addList("covpath_globals", std::move(globals));
  }

  Code &code;
  ValueToValueMapTy twins;
  std::unique_ptr<Module> copy;
  IRBuilder<> builder;
};

} // namespace

std::unique_ptr<Module> addHooks(Code &code, bool isWatched) {
  return Hooker(code).run(isWatched);
}

} // namespace covpath::testgen
