// Compiles mutants into the harness's copy of the code, each behind a hook. Do
// this before any other hook is added.

#pragma once

#include "mutants/Mutants.h"

#include "llvm/IR/Module.h"

namespace covpath::testgen {

/// Those of a build with `--mutants`. Returns the ones that it could wire, by
/// their indexes.
std::vector<uint32_t> addMutants(llvm::Module &module, const store::Data &data,
                                 ArrayRef<mutants::Mutant> mutants);

/// Needs no such build, but its mutants are not all edits of the source, and
/// have only numbers. Returns how many it has made.
uint32_t addMutantsEverywhere(llvm::Module &module, uint32_t most);

} // namespace covpath::testgen
