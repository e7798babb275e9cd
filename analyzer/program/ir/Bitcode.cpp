// Reads the bitcode that a map holds.

#include "ir/Bitcode.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace covpath::ir {

Expected<std::unique_ptr<Module>> readModule(const store::Map &map,
                                             LLVMContext &context,
                                             bool needsTypes,
                                             StringRef replacement) {
  Expected<std::string> bytes =
      replacement.empty() ? store::unpack(map.bitcode) : replacement.str();
  Expected<std::unique_ptr<Module>> module =
      bytes ? getOwningLazyBitcodeModule(
                  MemoryBuffer::getMemBufferCopy(*bytes), context,
                  /*ShouldLazyLoadMetadata=*/true, /*IsImporting=*/!needsTypes)
            : bytes.takeError();
  if (!module)
    return failure("cannot read the bitcode of {}: {}",
                   map.module.files.front().path, toString(module.takeError()));
  return module;
}

Error readBody(Function &function) {
  if (!function.isMaterializable())
    return Error::success();
  COVPATH_TRY(function.materialize());
  // Clang 14's typed pointers leave casts that do nothing.
  for (Instruction &step : make_early_inc_range(instructions(function))) {
    if (isa<BitCastInst>(step) &&
        step.getType() == step.getOperand(0)->getType() &&
        !step.hasMetadataOtherThanDebugLoc()) {
      step.replaceAllUsesWith(step.getOperand(0));
      step.eraseFromParent();
    }
  }
  return Error::success();
}

Expected<Function *> findFunction(Module &module, StringRef symbol) {
  Function *function = module.getFunction(symbol);
  // This is how the IR marks a name that `asm("...")` gave.
  if (!function)
    function = module.getFunction(("\1" + symbol).str());
  if (!function || function->isDeclaration())
    return failure("the bitcode lacks {}", symbol);
  COVPATH_TRY(readBody(*function));
  return function;
}

std::optional<std::vector<std::string>> compileFlagsOf(Module &module,
                                                       StringRef list) {
  const NamedMDNode *named = errorToBool(module.materializeMetadata())
                                 ? nullptr
                                 : module.getNamedMetadata(list);
  if (!named || named->getNumOperands() == 0)
    return std::nullopt;
  std::vector<std::string> flags;
  for (const MDOperand &operand : named->getOperand(0)->operands())
    if (const auto *flag = dyn_cast_or_null<MDString>(operand))
      flags.push_back(flag->getString().str());
  return flags;
}

} // namespace covpath::ir
