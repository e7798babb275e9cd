// Says what a call can come to do: run some other function, or never return.

#pragma once

#include "support/Support.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstrTypes.h"

#include <map>

namespace covpath::scenario {

class Reach {
public:
  /// Gives the body that a call of the function surely runs; or null.
  using Resolve = std::function<llvm::Function *(llvm::Function &)>;
  /// It knows only the bodies in the function's own module.
  static llvm::Function *withinModule(llvm::Function &function);

  explicit Reach(Resolve resolve) : resolve(std::move(resolve)) {}

  struct Callees {
    llvm::SetVector<llvm::Function *>
        bodies; ///< The first is the one that it calls itself.
    /// It may run code that is not known, which may throw, jump, exit, or call
    /// anything.
    bool isOpen = false;
  };
  /// Of any instruction.
  const Callees &of(const llvm::Instruction &instruction);

private:
  void add(const llvm::Instruction &instruction, Callees &callees) const;

  Resolve resolve;
  std::map<const llvm::Value *, Callees> known;
};

} // namespace covpath::scenario
