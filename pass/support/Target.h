// What the plugin's code needs of the processor that a module is built for.

#pragma once

#include "cpu/Processors.h"
#include "support/Compat.h"

namespace covpath::pass {

/// Null unless the target is a 64-bit Linux that covpath knows.
inline const cpu::Processor *processorOf(const llvm::Module &module) {
  llvm::Triple target(module.getTargetTriple());
  if (!target.isOSLinux() || target.isAndroid() ||
      module.getDataLayout().getPointerSize() != sizeof(uint64_t))
    return nullptr;
  return cpu::findProcessor(
      llvm::Triple::getArchTypeName(target.getArch()).str());
}

/// An address that names the machine's frame, whatever was inlined into it. It
/// is the same for all calls that one caller makes.
inline llvm::Value *emitFrameAddress(llvm::IRBuilder<> &builder) {
  return builder.CreateIntrinsic(
      processorOf(*builder.GetInsertBlock()->getModule())->pushesReturnAddress
          ? llvm::Intrinsic::addressofreturnaddress
          : llvm::Intrinsic::sponentry,
      {bytePointer(builder.getContext())}, {});
}

} // namespace covpath::pass
