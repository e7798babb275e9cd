// Where the compiler or the linker may make code do other than its bitcode
// says.

#include "prove/Trust.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace covpath::prove {

bool isFinal(const GlobalValue &definition) {
  if (definition.isDeclarationForLinker() || definition.isInterposable())
    return false;
  // Old versions of clang give a weak constant the linkage of a template's, but
  // not its COMDAT.
  if (definition.hasWeakODRLinkage())
    return definition.hasComdat();
  return definition.isDSOLocal() || definition.hasLinkOnceODRLinkage();
}

bool mayBeBuiltin(const CallBase &call, const Function &callee) {
  static const TargetLibraryInfoImpl library{Triple("x86_64-linux-gnu")};
  LibFunc known{};
  // The first is the call that a `new` makes, which may be dropped.
  return call.hasFnAttr(Attribute::Builtin) ||
         (!call.isNoBuiltin() && library.getLibFunc(callee.getName(), known));
}

bool relaxesFloats(const Function &function) {
  auto valueOf = [&](StringRef name) {
    return function.getFnAttribute(name).getValueAsString();
  };
  for (StringRef name : {"no-nans-fp-math", "no-infs-fp-math", "unsafe-fp-math",
                         "no-signed-zeros-fp-math"})
    if (valueOf(name) == "true")
      return true;
  for (StringRef name : {"denormal-fp-math", "denormal-fp-math-f32"})
    if (!is_contained({"", "ieee", "ieee,ieee"}, valueOf(name)))
      return true;
  if (valueOf("target-features").contains("-sse2") ||
      function.getAttributes().hasAttrSomewhere(Attribute::NoFPClass))
    return true;
  // Contraction changes only the result of the operation that allows it.
  return any_of(instructions(function), [](const Instruction &step) {
    return isa<FPMathOperator>(step) &&
           (step.hasNoNaNs() || step.hasNoInfs() || step.hasNoSignedZeros());
  });
}

bool mayCallLibm(const Instruction &instruction) {
  using namespace Intrinsic;
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call)
    return instruction.getOpcode() == Instruction::FRem;
  return call->arg_size() != 0 &&
         call->getArgOperand(0)->getType()->isFPOrFPVectorTy() &&
         !is_contained({Intrinsic::fabs, Intrinsic::copysign, fmuladd,
                        is_fpclass, Intrinsic::minnum, Intrinsic::maxnum,
                        Intrinsic::floor, Intrinsic::ceil, Intrinsic::trunc,
                        Intrinsic::round},
                       call->getIntrinsicID());
}

std::vector<std::string> wrappedFunctions(const store::Data &data) {
  std::set<std::string> names;
  for (const store::Map &map : data.maps)
    for (const format::Function &function : map.module.functions)
      if (StringRef name = function.symbol;
          name.consume_front("__wrap_") ||
          is_contained({"memcpy", "memmove", "memset"}, name))
        names.insert(name.str());
  return {names.begin(), names.end()};
}

void markWrapped(Module &module, ArrayRef<std::string> names) {
  for (const std::string &name : names) {
    for (Function &intrinsic : module)
      if (name.starts_with("mem") &&
          intrinsic.getName().starts_with("llvm." + name + ".p")) {
        intrinsic.setName("__wrap_" + intrinsic.getName().str());
        intrinsic.setAttributes({});
      }
    GlobalValue *function = module.getNamedValue(name);
    if (!function || function->hasLocalLinkage())
      continue;
    // Under another name, nothing is known of a function of libc.
    if (function->isDeclaration())
      function->setName("__wrap_" + name);
    else
      function->setLinkage(GlobalValue::WeakAnyLinkage);
  }
}

} // namespace covpath::prove
