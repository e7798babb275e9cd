// A library, built into the programs that run sequences of its calls.

#pragma once

#include "mutants/Mutants.h"
#include "testgen/execute/Builder.h"
#include "testgen/execute/NodeHooks.h"
#include "testgen/sequences/data/Interface.h"

namespace covpath::testgen::sequences {

struct Program {
  std::string path; ///< Empty if there is no such program.
  Hooks hooks;
};

struct Library {
  Interface interface;
  Server::Settings settings;
  /// Only the first tells what a run covers. UBSan watches the second.
  Program main, checked, mutated;
  /// The indexes of those that `mutated` can switch on.
  std::vector<uint32_t> mutants;
  /// The sources that a test must be linked with.
  std::vector<MapId> linked;
  std::vector<StringRef> checkedBitcode; ///< Theirs, with UBSan's checks.
  bool isCxx = false;                    ///< Or its tests are.
};

struct BuildPlan {
  const Subjects &subjects; ///< Only for its maps.
  Flags flags;              ///< For the driver.
  ArrayRef<mutants::Mutant> mutants;
  size_t parallel;
  /// Gets the linked code, before it has any hooks.
  function_ref<void(const llvm::Module &)> inspect;
};

/// Fills in all but the interface and the settings. It refuses the operations
/// that do not compile or link.
Error buildLibrary(const Context &context, const BuildPlan &plan,
                   Library &library, Notes &notes);

} // namespace covpath::testgen::sequences
