// Hashes what a function does, so that results about it can outlive an edit
// elsewhere. Line numbers and the names of locals play no part.

#pragma once

#include "format/CodeHash.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"

namespace covpath::pass {

class Fingerprints {
public:
  explicit Fingerprints(llvm::ArrayRef<llvm::Function *> functions)
      : measured(functions.begin(), functions.end()) {}

  /// Of a definition, and of all that it refers to in its module. Unless it
  /// `isDeep`, that ends at measured functions, which have their own hashes.
  uint64_t of(const llvm::GlobalValue &root, bool isDeep);
  /// Of the initial values of the variables that other modules can name.
  uint64_t ofExportedData(const llvm::Module &module);

private:
  llvm::DenseSet<const llvm::GlobalValue *> measured;
  format::CodeHasher hasher;
};

} // namespace covpath::pass
