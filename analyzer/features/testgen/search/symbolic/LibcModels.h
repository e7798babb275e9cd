// The operations that ir/Libc.h names, as terms.

#pragma once

#include "testgen/search/symbolic/ShadowMemory.h"

namespace covpath::testgen {

/// A value of the real run, and the term that it is. That may be a constant.
struct Known {
  uint64_t value;
  Term term;
};

/// The result of a function that only reads; nothing for one that is not known.
/// `real` is what it returned.
std::optional<Term> libraryResult(StringRef name, ArrayRef<Known> arguments,
                                  uint64_t real, ShadowMemory &memory,
                                  PathCondition &path);

/// Does what `memcpy` and its kin do.
void libraryWrite(ir::LibcFunction callee, ArrayRef<Known> arguments,
                  ShadowMemory &memory, PathCondition &path);

} // namespace covpath::testgen
