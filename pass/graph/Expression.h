// Writes a value of the IR as a C expression, with the names of the debug
// information. It describes a condition whose text a macro hides.

#pragma once

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instruction.h"

#include <string>

namespace covpath::pass {

/// Empty if some part has no name, or if the text would be long. Casts are left
/// out, and so are a call's arguments.
std::string spellExpression(llvm::Value &value, const llvm::DataLayout &layout);

/// The sign of a comparison or a binary operator; empty for anything else.
llvm::StringRef operatorText(const llvm::Instruction &instruction);

/// The type without its typedefs and qualifiers.
const llvm::DIType *stripAliases(const llvm::DIType *type);

} // namespace covpath::pass
