// Adds the harness's hooks to a library that has been linked with its driver.

#pragma once

#include "graph/Function.h"
#include "mutants/Mutants.h"
#include "testgen/sequences/data/Interface.h"

#include "llvm/IR/Module.h"

namespace covpath::testgen::sequences {

/// Marks a function of a map, so that it is still known once it is linked.
void markCopy(llvm::Function &function, graph::CopyId copy);
std::optional<graph::CopyId> copyOf(const llvm::Function &function);

/// What the hooks' numbers stand for.
struct Hooks {
  struct Function {
    std::string symbol;
    /// With one, its visits are of its graph's nodes. Otherwise they are of
    /// blocks, as in a template that only the driver has instantiated.
    std::optional<graph::CopyId> copy;
  };
  struct Place {
    std::string file;
    uint32_t line = 0;
  };

  std::vector<Function> functions;
  std::vector<Place> places{1};
};

/// Whether it is the library's code, and not the driver's or the system's.
bool isLibraryCode(const llvm::Function &function);

/// If it `followsGraphs`, it also adds the checks of arithmetic.
Hooks addHooks(llvm::Module &module, const Interface &interface,
               bool followsGraphs);

/// Lets the harness switch each mutant on. Do this before `addHooks`. Returns
/// those that it could wire, by their indexes.
std::vector<uint32_t> addMutants(llvm::Module &module, const store::Data &data,
                                 ArrayRef<mutants::Mutant> mutants);

/// Inlines, which makes the standard library's code several times as fast.
void speedUp(llvm::Module &module);

} // namespace covpath::testgen::sequences
