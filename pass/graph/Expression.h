// Writes a value of the IR as a C expression, with the names of the debug
// information. It describes a condition whose text a macro hides.

#pragma once

#include "llvm/IR/Instruction.h"

#include <string>

namespace covpath::pass {

/// Empty if some part has no name, or if the text would be long. Casts are left
/// out, and so are a call's arguments.
std::string spellExpression(llvm::Value &value, const llvm::DataLayout &layout);

} // namespace covpath::pass
