// Reads a function's signature from its bitcode and debug information.

#pragma once

#include "testgen/data/Signature.h"

#include "llvm/IR/Module.h"

namespace covpath::testgen {

/// An error says which parameter is not supported, and why. It reads the
/// function's body, which must be loaded.
Expected<Signature> readSignature(const llvm::Function &function);

/// By its debug information, or else by its symbols.
bool isCxxModule(const llvm::Module &module);

/// Whether both can be given the same arguments.
bool takeTheSame(const Signature &a, const Signature &b);

} // namespace covpath::testgen
