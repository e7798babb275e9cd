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
namespace {

const TargetLibraryInfoImpl &standardLibrary() {
  static const TargetLibraryInfoImpl library{
      Triple("unknown-unknown-linux-gnu")};
  return library;
}

} // namespace

bool isFinal(const GlobalValue &definition) {
  if (definition.isDeclarationForLinker() || definition.isInterposable())
    return false;
  // Old versions of clang give a weak constant the linkage of a template's, but
  // not its COMDAT.
  if (definition.hasWeakODRLinkage())
    return definition.hasComdat();
  return definition.isDSOLocal() || definition.hasLinkOnceODRLinkage();
}

bool hasStandardName(const Function &function) {
  LibFunc known{};
  return standardLibrary().getLibFunc(function.getName(), known);
}

bool isMisdeclared(const Function &function) {
  LibFunc known{};
  return hasStandardName(function) &&
         !standardLibrary().getLibFunc(function, known);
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

std::set<std::string, std::less<>> wrappedFunctions(const store::Data &data) {
  std::set<std::string, std::less<>> names;
  for (const store::Map &map : data.maps)
    for (const format::Function &function : map.module.functions)
      if (StringRef name = function.symbol;
          name.consume_front("__wrap_") ||
          is_contained({"memcpy", "memmove", "memset"}, name))
        names.insert(name.str());
  return names;
}

void distrustCopying(Module &module) {
  for (Function &intrinsic : module) {
    if (intrinsic.getName().starts_with("llvm.mem")) {
      intrinsic.setName("__wrap_" + intrinsic.getName().str());
      intrinsic.setAttributes({});
    }
  }
}

} // namespace covpath::prove
