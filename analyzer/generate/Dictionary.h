// The constants that a function compares against.

#ifndef COVPATH_GENERATE_DICTIONARY_H
#define COVPATH_GENERATE_DICTIONARY_H

#include "llvm/IR/Function.h"

#include <vector>

namespace covpath::generate {

struct Dictionary {
  /// From the function and its nearest callees.
  explicit Dictionary(const llvm::Function &function);

  std::vector<int64_t> integers;
  std::vector<double> floats;
  std::vector<std::string> words;
};

} // namespace covpath::generate

#endif
