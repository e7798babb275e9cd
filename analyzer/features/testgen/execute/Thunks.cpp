// Writes the functions through which the harness calls those under test.

#include "format/Harness.h"
#include "testgen/execute/Code.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using covpath::format::harness::Phase;

namespace covpath::testgen {
namespace {

class ThunkWriter : IRBuilder<> {
public:
  explicit ThunkWriter(Module &module)
      : IRBuilder(module.getContext()),
        thunk(*Function::Create(
            FunctionType::get(getVoidTy(), {getPtrTy(), getPtrTy()}, false),
            GlobalValue::InternalLinkage, "covpath.thunk", module)) {
    SetInsertPoint(newBlock());
  }

  Function &write(const Entry &entry, Function &function, Function *predicate) {
    if (predicate) {
      enter(Phase::Predicate);
      BasicBlock *legal = newBlock(), *illegal = newBlock();
      CreateCondBr(CreateIsNotNull(call(*predicate, entry.predicate->second)),
                   legal, illegal);
      SetInsertPoint(illegal);
      callHook(*this, "covpath_illegal", {});
      CreateRetVoid();
      SetInsertPoint(legal);
    }
    enter(Phase::Function);
    Value *result = call(function, entry.signature);
    if (result->getType()->isIntegerTy(1))
      result = CreateZExt(result, getInt8Ty());
    if (!result->getType()->isVoidTy())
      CreateStore(result, thunk.getArg(1));
    enter(Phase::Over);
    CreateRetVoid();
    return thunk;
  }

private:
  BasicBlock *newBlock() { return BasicBlock::Create(Context, "", &thunk); }

  void enter(Phase phase) {
    callHook(*this, "covpath_phase", getInt32(static_cast<uint32_t>(phase)));
  }

  Value *argument(const Passing &passing, Type *type) {
    if (passing.kind == Passing::Result)
      return thunk.getArg(1);
    Value *address =
        CreateConstGEP1_64(getInt8Ty(), thunk.getArg(0), passing.offset);
    if (passing.kind == Passing::Address)
      return address;
    if (type->isIntegerTy(1))
      return CreateTrunc(CreateLoad(getInt8Ty(), address), type);
    return CreateAlignedLoad(type, address, Align(8));
  }

  BasicBlock *catcher() {
    InsertPointGuard guard(*this);
    thunk.setPersonalityFn(cast<Constant>(
        thunk.getParent()
            ->getOrInsertFunction("__gxx_personality_v0",
                                  FunctionType::get(getInt32Ty(), true))
            .getCallee()));
    SetInsertPoint(newBlock());
    LandingPadInst *pad =
        CreateLandingPad(StructType::get(getPtrTy(), getInt32Ty()), 1);
    pad->addClause(ConstantPointerNull::get(getPtrTy()));
    callHook(*this, "__cxa_begin_catch", CreateExtractValue(pad, 0),
             getPtrTy());
    callHook(*this, "covpath_threw",
             callHook(*this, "__cxa_current_exception_type", {}, getPtrTy()));
    callHook(*this, "__cxa_end_catch", {});
    CreateRetVoid();
    return GetInsertBlock();
  }

  Value *call(Function &callee, const Signature &signature) {
    SmallVector<Value *> arguments;
    for (auto [passing, formal] : zip(signature.passing, callee.args()))
      arguments.push_back(argument(passing, formal.getType()));
    CallBase *made = nullptr;
    if (signature.isCxx) {
      BasicBlock *next = newBlock();
      made = CreateInvoke(&callee, next, catcher(), arguments);
      SetInsertPoint(next);
    } else {
      made = CreateCall(&callee, arguments);
    }
    made->setCallingConv(callee.getCallingConv());
    made->setAttributes(callee.getAttributes().removeFnAttributes(Context));
    return made;
  }

  Function &thunk;
};

} // namespace

Function &addThunk(const Entry &entry, Function &function,
                   Function *predicate) {
  return ThunkWriter(*function.getParent()).write(entry, function, predicate);
}

} // namespace covpath::testgen
