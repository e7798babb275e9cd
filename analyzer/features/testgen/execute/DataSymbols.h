// Finds data that no map holds. A source file of nothing but tables has no
// function, and so no map.

#pragma once

#include "support/Support.h"

#include <map>
#include <set>

namespace covpath::testgen {

struct DataSymbol {
  std::string bytes;
  bool isConstant;
  std::string origin; ///< The binary that it was found in.
  bool isLinkable;    ///< That is an object or an archive.
};

using DataSymbols = std::map<std::string, DataSymbol>;

/// Those of `names` that the binaries, or the files in such folders, define as
/// data without any address in it.
DataSymbols findDataSymbols(ArrayRef<std::string> binaries,
                            const std::set<std::string> &names);

} // namespace covpath::testgen
