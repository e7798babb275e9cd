// Hashes what a function does, so that results about it can outlive an edit
// elsewhere. Line numbers and the names of locals play no part.

#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

#include <map>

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
  struct Definition {
    uint64_t hash = 0;
    llvm::SetVector<const llvm::GlobalValue *> uses;
  };

  const Definition &definitionOf(const llvm::GlobalValue &global);
  void addCode(const llvm::Function &function, Definition &to);
  void addConstant(const llvm::Constant &constant, Definition &to);
  uint64_t ofType(const llvm::Type *type);

  llvm::DenseSet<const llvm::GlobalValue *> measured;
  std::map<const llvm::GlobalValue *, Definition> definitions;
  llvm::DenseMap<const llvm::Type *, uint64_t> types;
};

} // namespace covpath::pass
