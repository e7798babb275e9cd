// Finds the places at which a module's functions can be mutated.

#pragma once

#include "format/Sites.h"
#include "map/Plan.h"

namespace covpath::pass {

/// The instructions behind a `format::Site`.
struct SiteCode {
  llvm::Instruction *at;
  /// A connective's `at` is the branch on its first condition. This decides by
  /// the second, which is tested only if the first has the value `goesOn`.
  llvm::Instruction *second = nullptr;
  bool goesOn = false;
  /// The value of the second that leads where the first otherwise does.
  bool joins = false;
};

struct ModuleSites {
  format::Schema schema;
  std::vector<std::vector<SiteCode>> code; ///< By function and site.
  uint32_t count = 0;                      ///< With the functions' entries.
};

/// Changes nothing in the module.
ModuleSites findSites(llvm::Module &module,
                      llvm::ArrayRef<std::pair<llvm::Function *, Plan>> plans,
                      SourceFiles &files);

} // namespace covpath::pass
