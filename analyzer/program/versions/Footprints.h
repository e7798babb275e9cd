// Which memory each function reads and writes by itself, roughly enough that
// the names hold across files and versions.

#pragma once

#include "support/Support.h"

#include "llvm/IR/Module.h"

#include <map>
#include <set>

namespace covpath::versions {

/// A place is a variable's symbol, a field such as "struct.Point#1", or one of
/// these two.
inline constexpr llvm::StringLiteral
    otherMemory = "#other", ///< What lies behind a plain pointer.
    anyMemory = "#any";     ///< That, and every field.

struct Footprint {
  std::set<std::string> reads, writes;
  bool callsPointer = false;
};

struct Footprints {
  std::map<std::string, Footprint> byFunction;
  std::set<std::string> addressTaken; ///< Functions.

  /// Joins the module's functions with those of the same names.
  void add(const llvm::Module &module);
};

/// Whether one of the places may be one of the others.
bool overlap(const std::set<std::string> &a, const std::set<std::string> &b);

} // namespace covpath::versions
