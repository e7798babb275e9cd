// The functions under test, and all that they use, as one module.

#include "testgen/execute/Code.h"

#include "format/Anchors.h"
#include "format/Harness.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// Gives a local the harness's pattern, wherever it starts to live.
void fill(AllocaInst &local, Instruction *before, bool isScalar) {
  IRBuilder<> builder(before);
  Type *type = local.getAllocatedType();
  const DataLayout &layout = local.getModule()->getDataLayout();
  Value *byte = builder.CreateLoad(
      builder.getInt8Ty(),
      sharedField(builder, offsetof(format::harness::Shared, fill)));
  if (!isScalar) {
    builder.CreateMemSet(&local, byte, *local.getAllocationSize(layout),
                         MaybeAlign());
    return;
  }
  unsigned width = layout.getTypeSizeInBits(type);
  Value *bits = builder.CreateZExtOrTrunc(byte, builder.getIntNTy(width));
  if (width > 8)
    bits = builder.CreateMul(
        bits, builder.getInt(APInt::getSplat(width, APInt(8, 1))));
  builder.CreateStore(builder.CreateBitOrPointerCast(bits, type), &local);
}

/// What was never set gets a pattern, so that an answer which depends on it
/// differs between two programs. SSA form then keeps the traces short.
void settleLocals(Function &function) {
  SmallVector<AllocaInst *> locals = ir::localsOf(function), scalars;
  if (none_of(instructions(function), ir::returnsTwice))
    copy_if(locals, std::back_inserter(scalars), [](const AllocaInst *local) {
      return local->getAllocatedType()->isSingleValueType() &&
             !local->getAllocatedType()->isVectorTy();
    });
  ir::promoteLocals(function, scalars, [&](ArrayRef<AllocaInst *> promoted) {
    SmallPtrSet<AllocaInst *, 16> isPromoted(promoted.begin(), promoted.end());
    for (AllocaInst *local : locals) {
      SmallVector<Instruction *> starts;
      for (User *user : local->users())
        if (auto *marker = dyn_cast<IntrinsicInst>(user);
            marker && marker->getIntrinsicID() == Intrinsic::lifetime_start)
          starts.push_back(marker);
      if (starts.empty())
        starts.push_back(local);
      for (Instruction *start : starts)
        fill(*local, start->getNextNode(), isPromoted.contains(local));
    }
  });
}

/// What is left of the patterns, and of other tools' instrumentation.
void dropClutter(Function &function) {
  for (BasicBlock &block : function)
    for (Instruction &instruction : make_early_inc_range(reverse(block)))
      if (isa<InstrProfInstBase, DbgInfoIntrinsic>(instruction) ||
          (!instruction.getDebugLoc() && !isa<AllocaInst>(instruction) &&
           isInstructionTriviallyDead(&instruction)))
        instruction.eraseFromParent();
}

/// A hook can then follow each call.
void loosenCalls(Function &function) {
  for (Instruction *step :
       to_vector(make_pointer_range(instructions(function)))) {
    if (auto *call = dyn_cast<CallInst>(step))
      call->setTailCall(false);
    if (auto *call = dyn_cast<InvokeInst>(step))
      if (!call->getNormalDest()->getSinglePredecessor())
        SplitEdge(call->getParent(), call->getNormalDest());
  }
}

std::optional<uint32_t> nodeAt(const ir::NodeStarts &starts,
                               const Instruction &instruction) {
  for (const BasicBlock *block : inverse_depth_first(instruction.getParent()))
    if (auto found = starts.find(block); found != starts.end())
      return found->second;
  return std::nullopt;
}

} // namespace

std::optional<uint32_t>
Code::Target::nodeOf(const Instruction &instruction) const {
  return nodeAt(starts, instruction);
}

void addDataSymbols(Module &module, const DataSymbols &symbols) {
  for (const auto &[name, table] : symbols) {
    GlobalVariable *declared = module.getNamedGlobal(name);
    if (!declared || !declared->isDeclaration() || declared->isThreadLocal())
      continue;
    Constant *bytes = ConstantDataArray::getString(
        module.getContext(), table.bytes, /*AddNull=*/false);
    auto *defined =
        new GlobalVariable(module, bytes->getType(), table.isConstant,
                           GlobalValue::InternalLinkage, bytes);
    defined->setAlignment(Align(64));
    declared->replaceAllUsesWith(defined);
    declared->eraseFromParent();
  }
}

bool hasNodes(const Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    return instruction.hasMetadataOtherThanDebugLoc() &&
           instruction.getMetadata(format::nodeAnchor);
  });
}

void prepareForHooks(Function &function) {
  loosenCalls(function);
  settleLocals(function);
  dropClutter(function);
}

void forEachVisit(const Function &function, const ir::NodeStarts &starts,
                  IRBuilderBase &builder,
                  function_ref<Value *(const Value &)> twinOf,
                  function_ref<void(uint32_t)> visit) {
  using format::harness::Visit;
  auto visitAtStart = [&](const BasicBlock &block, uint32_t node) {
    auto *twin = cast<BasicBlock>(twinOf(block));
    builder.SetInsertPoint(twin, twin->getFirstInsertionPt());
    visit(node);
  };
  for (const BasicBlock &block : function) {
    if (auto start = starts.find(&block); start != starts.end())
      visitAtStart(block, start->second);
    for (const Instruction &instruction : block) {
      if (isa<ReturnInst>(instruction)) {
        builder.SetInsertPoint(cast<Instruction>(twinOf(instruction)));
        visit(Visit::returns);
      } else if (ir::returnsTwice(instruction)) {
        uint32_t node =
            Visit::afterSetjmp + nodeAt(starts, instruction).value_or(0);
        if (const auto *call = dyn_cast<InvokeInst>(&instruction)) {
          visitAtStart(*call->getNormalDest(), node);
          continue;
        }
        builder.SetInsertPoint(
            cast<Instruction>(twinOf(instruction))->getNextNode());
        visit(node);
      }
    }
  }
}

CallInst *callHook(IRBuilderBase &builder, StringRef name,
                   ArrayRef<Value *> arguments, Type *result) {
  SmallVector<Type *> types;
  for (Value *argument : arguments)
    types.push_back(argument->getType());
  return builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          name, FunctionType::get(result ? result : builder.getVoidTy(), types,
                                  false)),
      arguments);
}

Value *sharedField(IRBuilderBase &builder, uint64_t offset) {
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateConstGEP1_64(
      builder.getInt8Ty(),
      module.getOrInsertGlobal("covpath_shared", builder.getInt8Ty()), offset);
}

Expected<Code> makeCode(ir::Modules modules, ArrayRef<Subject> subjects,
                        const DataSymbols &symbols, bool watchesOperands) {
  std::vector<ir::Symbol> roots;
  for (const Entry &entry : subjects)
    append_range(roots, entry.roots());
  ir::Modules::Linked linked = COVPATH_TRY(std::move(modules).link(roots));
  Code code{std::move(linked.context), std::move(linked.module)};
  addDataSymbols(*code.module, symbols);
  for (Function &function : *code.module) {
    if (hasNodes(function))
      code.programmers.insert(&function);
    for (Instruction &instruction : instructions(function))
      instruction.dropDbgRecords();
  }
  auto root = linked.roots.begin();
  for (const Entry &entry : subjects) {
    Function &function = **root++;
    Function *predicate = entry.predicate ? *root++ : nullptr;
    code.targets.push_back({&function, &addThunk(entry, function, predicate),
                            ir::placeNodes(function, watchesOperands)});
  }
  for (Function &function : *code.module)
    if (!function.isDeclaration() && !function.hasFnAttribute(Attribute::Naked))
      prepareForHooks(function);
  return code;
}

} // namespace covpath::testgen
