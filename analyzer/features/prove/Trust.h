// Where the compiler or the linker may make code do other than its bitcode
// says.

#pragma once

#include "store/Data.h"

#include "llvm/IR/InstrTypes.h"

namespace covpath::prove {

/// Whether the definition in this module is what runs, or is equivalent to it.
/// A weak one, or one that a shared library exports, can be replaced.
bool isFinal(const llvm::GlobalValue &definition);

/// Whether the optimiser may put what it knows of a standard function in the
/// place of a call, whatever the program's own definition does.
bool hasStandardName(const llvm::Function &function);
/// Whether it has such a name, but other parameters.
bool isMisdeclared(const llvm::Function &function);

/// Under `-ffast-math`, a part of it, or x87 arithmetic, two uses of one
/// floating-point value can disagree about it.
bool relaxesFloats(const llvm::Function &function);

/// Under `-fno-math-errno`, the bitcode shows a call of libm as an operation
/// with no effects. The call that it becomes again still sets `errno`.
bool mayCallLibm(const llvm::Instruction &instruction);

/// The functions for which some map has a `__wrap_` function. Also `memcpy` and
/// its kin if a map defines them.
std::set<std::string, std::less<>> wrappedFunctions(const store::Data &data);

/// The bitcode shows calls of `memcpy` and its kin as operations. This turns
/// them into calls of which nothing is known.
void distrustCopying(llvm::Module &module);

} // namespace covpath::prove
