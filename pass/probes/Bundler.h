// Lets one marker stand for several that run in a row.

#pragma once

#include "format/Bundles.h"
#include "format/Numbering.h"

#include "llvm/IR/Function.h"

#include <map>

namespace covpath::pass {

/// The bundles of one module.
class BundleTable {
public:
  explicit BundleTable(uint32_t firstId) : nextId(firstId) {}

  /// Gives the bundles ids in a row, and returns the first.
  uint32_t add(llvm::ArrayRef<format::Bundle> choices);
  bool hasRoomFor(uint64_t ids) const {
    return nextId + ids <= format::maxModuleIds;
  }
  llvm::ArrayRef<format::Bundle> all() const { return bundles; }

private:
  std::vector<format::Bundle> bundles;
  std::map<std::string, uint32_t> known;
  uint32_t nextId;
};

void bundleMarkers(llvm::Function &function, BundleTable &table);

} // namespace covpath::pass
