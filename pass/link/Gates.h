// Lets the runtime skip a function that is a test of a hand-made runner.
//
// Which functions those are is known only when the tests run. So a function
// that may be one starts with a gate: it asks the runtime, and returns at once
// if told to. Without a skip list, each module asks only once.

#pragma once

#include "llvm/IR/Module.h"

namespace covpath::pass {

class Gates {
public:
  /// Otherwise a function needs the word "test" in its name, its file's or its
  /// folder's, so that an ordinary build does not slow the product down.
  explicit Gates(bool takesAnyName) : takesAnyName(takesAnyName) {}

  /// Returns whether the function will get a gate. Call it before any change to
  /// the function.
  bool consider(llvm::Function &function, uint32_t firstId);
  /// Needs a module on which `linkToRuntime` has run.
  void add(llvm::Module &module) const;

private:
  struct Gated {
    llvm::Function *function;
    uint32_t firstId;
    llvm::Constant *result; ///< Null if it returns nothing.
  };

  bool takesAnyName;
  std::vector<Gated> gated;
};

} // namespace covpath::pass
