// Packs a module's graphs, sources and bitcode into a map.

#pragma once

#include "format/Bundles.h"
#include "format/Sites.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace covpath::pass {

/// `schema` is null if the module has no mutants.
std::string writeMap(const format::Module &graphs, const format::Schema *schema,
                     llvm::StringRef sources, llvm::StringRef bitcode);

/// `map` must have no bundles yet.
std::string withBundles(llvm::StringRef map,
                        llvm::ArrayRef<format::Bundle> bundles);

} // namespace covpath::pass
