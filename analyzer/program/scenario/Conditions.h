// Compiles an expression in C's syntax into a function's bitcode, with the
// types of its debug information. That needs neither the source's flags nor a
// compiler.

#pragma once

#include "scenario/Variables.h"

#include "llvm/IR/IRBuilder.h"

namespace covpath::scenario {

/// Puts the test before `position`, and has `onTrue` emit what runs if it
/// holds. It does not hold if it would follow a null pointer, divide by zero or
/// shift too far. Its arithmetic wraps round. An error shows the place in the
/// text, and leaves the function broken.
Error emitCondition(StringRef text, const Variables &variables,
                    bool seesOwnLine, llvm::Instruction &position,
                    function_ref<void(llvm::IRBuilderBase &)> onTrue);

} // namespace covpath::scenario
