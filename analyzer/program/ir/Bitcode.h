// Reads the bitcode that a map holds: a source file as clang first translated
// it, before any optimisation or probe.

#pragma once

#include "format/Anchors.h"
#include "store/Data.h"

#include "llvm/IR/Module.h"

namespace covpath::ir {

/// Reads only the declarations; `readBody` reads each function when it is
/// needed. A `replacement` that is not empty is read in place of the map's
/// own. Without `needsTypes` it is faster, but may lack types of the debug
/// information.
Expected<std::unique_ptr<llvm::Module>> readModule(const store::Map &map,
                                                   llvm::LLVMContext &context,
                                                   bool needsTypes = false,
                                                   StringRef replacement = "");

/// Does nothing if the body has been read.
Error readBody(llvm::Function &function);

/// The definition of a function that the map names, with its body read.
Expected<llvm::Function *> findFunction(llvm::Module &module, StringRef symbol);

/// The flags of the compile command that decide what the source means, each as
/// one word; or another `list` of Anchors.h. Nothing if the plugin was too old
/// to record them.
std::optional<std::vector<std::string>>
compileFlagsOf(llvm::Module &module, StringRef list = format::compileFlags);

} // namespace covpath::ir
