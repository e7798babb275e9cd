// Adds the lists in which the harness finds a library's thunks and its state.

#include "testgen/sequences/execute/Lists.h"

#include "testgen/sequences/execute/Driver.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// A static variable of C++ that is set up on first use must stay so.
bool isState(const GlobalVariable &global) {
  StringRef name = global.getName();
  return !global.isDeclaration() && !global.isConstant() &&
         !global.isThreadLocal() && !global.hasAppendingLinkage() &&
         !global.hasPrivateLinkage() && !name.starts_with("_ZG") &&
         !global.getParent()->getNamedValue(("_ZGV" + name.substr(2)).str());
}

} // namespace

Hooks addHooks(Module &module, const Interface &interface, Watched watched) {
  IRBuilder<> builder(module.getContext());
  std::vector<Constant *> thunks, state;
  for (OperationId id : interface.operations.ids()) {
    Constant *thunk = module.getFunction(thunkName(id));
    thunks.push_back(thunk ? thunk
                           : ConstantPointerNull::get(builder.getPtrTy()));
  }
  for (GlobalVariable &global : module.globals()) {
    if (!isState(global))
      continue;
    state.push_back(&global);
    state.push_back(ConstantExpr::getIntToPtr(
        builder.getInt64(
            module.getDataLayout().getTypeAllocSize(global.getValueType())),
        builder.getPtrTy()));
  }
  addList(module, "covpath_thunks", thunks);
  addList(module, "covpath_state", state);
  // This makes the linker take the part of the harness that runs sequences.
  addList(module, "covpath_globals",
          {cast<Constant>(module
                              .getOrInsertFunction("covpath_room",
                                                   builder.getPtrTy(),
                                                   builder.getInt64Ty())
                              .getCallee())});
  return addNodeHooks(module, watched);
}

} // namespace covpath::testgen::sequences
