// Finds data that no map holds. A source file of nothing but tables has no
// function, and so no map.

#ifndef COVPATH_HARNESS_TABLES_H
#define COVPATH_HARNESS_TABLES_H

#include "support/Support.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <set>

namespace covpath::harness {

struct Table {
  std::string bytes;
  bool isConstant;
  std::string origin; ///< The binary that it was found in.
  bool isLinkable;    ///< That is an object or an archive.
};

using Tables = std::map<std::string, Table>;

/// Those of `names` that the binaries, or the files in such folders, define as
/// data without any address in it.
Tables findTables(llvm::ArrayRef<std::string> binaries,
                  const std::set<std::string> &names);

} // namespace covpath::harness

#endif
