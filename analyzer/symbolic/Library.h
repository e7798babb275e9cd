// The common library functions, as terms.

#ifndef COVPATH_SYMBOLIC_LIBRARY_H
#define COVPATH_SYMBOLIC_LIBRARY_H

#include "symbolic/Shadow.h"

namespace covpath::symbolic {

/// A value of the real run, and the term that it is. That may be a constant.
struct Known {
  uint64_t value;
  Term term;
};

/// The result of a function that only reads; nothing for one that is not known.
/// `real` is what it returned.
std::optional<Term> libraryResult(llvm::StringRef name,
                                  llvm::ArrayRef<Known> arguments,
                                  uint64_t real, Shadow &memory, Trail &trail);

/// Does what `memcpy` and its kin do.
void libraryWrite(llvm::StringRef name, llvm::ArrayRef<Known> arguments,
                  Shadow &memory, Trail &trail);

} // namespace covpath::symbolic

#endif
