// Compiles all mutants into a module, each behind a switch.
//
// A site becomes a call of a small function, which returns the original value
// while the site's state is 0. Otherwise it works out every mutant's value,
// tells the runtime which of those differ, and returns that of the mutant that
// is on. Sites of one shape share the function.

#pragma once

#include "format/Mutations.h"
#include "link/Writer.h"
#include "mutants/Sites.h"

#include <map>

namespace covpath::pass {

class Switchboard {
public:
  Switchboard(llvm::Module &module, const ModuleSites &sites);

  /// Wires one function's entry, and its sites that replace a value. The probes
  /// must be added afterwards, so that they see what the program sees.
  void wireValues(size_t function, llvm::Instruction &start);
  /// Wires its calls and labels. That splits blocks, so the probes come first.
  void wireJumps(size_t function);
  /// Needs a module on which `pass::linkToRuntime` has run.
  void linkToRuntime();

private:
  llvm::Value *emitSwitch(llvm::IRBuilder<> &builder, uint32_t number,
                          const llvm::Instruction &at, const format::Site &site,
                          const format::SiteInputs &inputs);
  llvm::Function &emitChooser(const llvm::Instruction &at,
                              const format::Site &site,
                              llvm::ArrayRef<llvm::Type *> parameters);
  llvm::Function &emitShortcut(llvm::Function &chooser);
  llvm::Value *loadState(Writer &writer) const;
  void wireConnective(uint32_t number, const SiteCode &code,
                      const format::Site &site);

  llvm::Module &module;
  const ModuleSites &sites;
  llvm::GlobalVariable &states;
  /// `void (i64 visit)`, which tells the runtime. It is finished last.
  Writer teller;
  std::map<std::vector<uintptr_t>, llvm::Function *> byShape;
};

} // namespace covpath::pass
