// Makes the outline of a map from its bitcode.

#pragma once

#include "format/CodeHash.h"
#include "format/Outline.h"
#include "store/Data.h"

namespace covpath::prove {

namespace outline = format::outline;

/// A call fits a function if their types have the same hash.
inline uint64_t signatureHash(const llvm::FunctionType &type,
                              format::CodeHasher &hasher) {
  return hasher.ofType(&type) + (type.isVarArg() ? 1 : 0);
}

/// It reads all of the bitcode, and recurses as deep as a function is long.
Expected<outline::Outline> outlineOf(const store::Map &map);

} // namespace covpath::prove
