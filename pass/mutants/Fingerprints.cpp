// Hashes what a function does.

#include "mutants/Fingerprints.h"

#include "support/Compat.h"

using namespace llvm;

namespace covpath::pass {

uint64_t Fingerprints::of(const GlobalValue &root, bool isDeep) {
  SetVector<const GlobalValue *> reached;
  reached.insert(&root);
  uint64_t sum = 0;
  for (size_t next = 0; next < reached.size(); ++next) {
    const GlobalValue &global = *reached[next];
    const auto &definition = hasher.definitionOf(global);
    sum += definition.hash;
    for (const GlobalValue *used : definition.uses)
      if (isDeep || !measured.contains(used))
        reached.insert(used);
    if (isa<Function>(global) || global.isDeclaration() ||
        global.hasPrivateLinkage())
      continue;
    for (const User *user : global.users())
      if (const auto *step = dyn_cast<Instruction>(user);
          step &&
          startsWith(step->getFunction()->getName(), "__cxx_global_var_init") &&
          (isDeep || !measured.contains(step->getFunction())))
        reached.insert(step->getFunction());
  }
  return sum;
}

/// Virtual tables are left out. Which functions they lead to shows in a run.
uint64_t Fingerprints::ofExportedData(const Module &module) {
  uint64_t sum = 0;
  for (const GlobalVariable &variable : module.globals())
    if (variable.hasInitializer() && !variable.hasLocalLinkage() &&
        !variable.hasComdat() && !variable.hasAppendingLinkage() &&
        !variable.getInitializer()->isNullValue() &&
        !startsWith(variable.getName(), "_ZT"))
      sum += of(variable, /*isDeep=*/false);
  return sum;
}

} // namespace covpath::pass
