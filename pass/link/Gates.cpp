// Lets the runtime skip a function that is a test of a hand-made runner.

#include "link/Gates.h"

#include "link/Linkage.h"
#include "link/Writer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::pass {
namespace {

/// As in `test_x`, `runTests` or `unittest`, but not as in `latest`.
bool hasWordTest(StringRef name) {
  if (name.contains("Test") || name.contains("TEST") ||
      name.contains("unittest"))
    return true;
  for (size_t at = name.find("test"); at != StringRef::npos;
       at = name.find("test", at + 1))
    if (at == 0 || !isAlpha(name[at - 1]))
      return true;
  return false;
}

bool isNamedForTests(const Function &function) {
  const DISubprogram *subprogram = function.getSubprogram();
  if (hasWordTest(function.getName()) || !subprogram)
    return hasWordTest(function.getName());
  StringRef file = subprogram->getFilename();
  StringRef folder = sys::path::has_parent_path(file)
                         ? sys::path::parent_path(file)
                         : subprogram->getDirectory();
  return hasWordTest(sys::path::filename(file)) ||
         hasWordTest(sys::path::filename(folder));
}

/// A test that has passed gets to its last `return`. Returns the value of that,
/// if it is a constant.
Constant *resultOfPass(Function &function) {
  std::pair<unsigned, Value *> last{0, nullptr};
  auto offer = [&](const Instruction &step) {
    const DebugLoc &place = step.getDebugLoc();
    if (place && place.getLine() >= last.first)
      last = {place.getLine(), step.getOperand(0)};
  };
  for (BasicBlock &block : function) {
    auto *exit = dyn_cast<ReturnInst>(block.getTerminator());
    auto *load = exit ? dyn_cast<LoadInst>(exit->getReturnValue()) : nullptr;
    auto *slot = load ? dyn_cast<AllocaInst>(load->getOperand(0)) : nullptr;
    if (slot && slot == &function.getEntryBlock().front() &&
        !variableIn(*slot)) {
      for (BasicBlock &other : function)
        for (Instruction &step : other)
          if (isa<StoreInst>(step) && step.getOperand(1) == slot)
            offer(step);
    } else if (exit) {
      offer(*exit);
    }
  }
  return last.second && last.second->getType() == function.getReturnType()
             ? dyn_cast<Constant>(last.second)
             : nullptr;
}

/// `i1 (i32 firstId)`, which says whether the function is to be skipped.
Function &emitAsker(Module &module, GlobalVariable &asks) {
  LLVMContext &context = module.getContext();
  Writer writer(module, "covpath.skips", {Type::getInt32Ty(context)},
                Type::getInt1Ty(context));
  auto *type = StructType::get(
      context, {writer.pointer, writer.pointer, writer.getInt8Ty()});
  Value *gate = writer.CreateAlloca(type);
  writer.CreateStore(ConstantStruct::get(type, {descriptorAddress(module),
                                                &asks, writer.getInt8(0)}),
                     gate);
  emitHook(writer, abi::AskAboutFunction, gate, writer.function.getArg(0));
  writer.CreateRet(writer.CreateIsNotNull(writer.CreateLoad(
      writer.getInt8Ty(), writer.CreateStructGEP(type, gate, 2))));
  return writer.function;
}

/// Makes a new entry block, which holds only the local variables.
BasicBlock &prependBlock(Function &function) {
  BasicBlock &body = function.getEntryBlock();
  SmallVector<AllocaInst *> locals;
  for (Instruction &step : body)
    if (auto *local = dyn_cast<AllocaInst>(&step);
        local && local->isStaticAlloca())
      locals.push_back(local);
  auto *entry = BasicBlock::Create(function.getContext(), "", &function, &body);
  for (AllocaInst *local : locals)
    local->moveBefore(*entry, entry->end());
  return *entry;
}

} // namespace

bool Gates::consider(Function &function, uint32_t firstId) {
  if (function.getName() == "main" || function.isPresplitCoroutine() ||
      function.doesNotReturn() || function.hasStructRetAttr() ||
      !(takesAnyName || isNamedForTests(function)))
    return false;
  bool isVoid = function.getReturnType()->isVoidTy();
  Constant *result = isVoid ? nullptr : resultOfPass(function);
  if (isVoid || result)
    gated.push_back({&function, firstId, result});
  return isVoid || result;
}

void Gates::add(Module &module) const {
  if (gated.empty())
    return;
  IRBuilder<> builder(module.getContext());
  GlobalVariable *asks = addGlobal(module, "covpath.asks", builder.getInt8(1));
  Function &asker = emitAsker(module, *asks);
  for (const auto &[function, firstId, result] : gated) {
    BasicBlock *body = &function->getEntryBlock();
    auto *ask = BasicBlock::Create(module.getContext(), "", function);
    auto *skip = BasicBlock::Create(module.getContext(), "", function);
    builder.SetInsertPoint(&prependBlock(*function));
    LoadInst *isAsking = builder.CreateLoad(builder.getInt8Ty(), asks);
    hideFromSanitizers(*isAsking);
    builder.CreateCondBr(builder.CreateIsNull(isAsking), body, ask);
    builder.SetInsertPoint(ask);
    builder.CreateCondBr(builder.CreateCall(&asker, builder.getInt32(firstId)),
                         skip, body);
    builder.SetInsertPoint(skip);
    if (result)
      builder.CreateRet(result);
    else
      builder.CreateRetVoid();
  }
}

} // namespace covpath::pass
