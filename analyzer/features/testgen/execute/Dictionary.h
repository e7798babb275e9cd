// The constants that a function compares against.

#pragma once

#include "llvm/IR/Function.h"

#include <vector>

namespace covpath::testgen {

struct Dictionary {
  Dictionary() = default;
  /// From the function and its nearest callees.
  explicit Dictionary(const llvm::Function &function)
      : Dictionary({&function}, 600) {}
  /// It looks at no more than `most` functions and constants.
  Dictionary(llvm::ArrayRef<const llvm::Function *> functions, size_t most);

  /// Sorted, and without sentences, which are messages and no part of an input.
  Dictionary distinct() &&;

  std::vector<int64_t> integers;
  std::vector<double> floats;
  std::vector<std::string> words;
};

} // namespace covpath::testgen
