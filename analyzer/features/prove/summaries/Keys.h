// Hashes all that a finding about a function can depend on.

#pragma once

#include "prove/summaries/Knowledge.h"

namespace covpath::prove {

/// Equal keys mean equal findings, even in other maps, versions and scopes.
class Keys {
public:
  explicit Keys(const Knowledge &knowledge);

  uint64_t of(SymbolId function);

private:
  uint64_t summaryOf(SymbolId symbol);
  uint64_t codeOf(SymbolId symbol);
  uint64_t hashOf(const ValueSet &set, MapId from) const;
  uint64_t placeOf(SymbolId symbol, MapId from) const;
  uint64_t nameOf(SymbolId symbol) const;
  SmallVector<SymbolId> usedBy(SymbolId symbol) const;
  uint64_t closureOf(SymbolId symbol);
  uint32_t visit(SymbolId symbol);
  uint64_t contextOf(SymbolId function, size_t depth);

  const Knowledge &knowledge;
  const Linkage &linkage;
  llvm::DenseMap<SymbolId, uint64_t> summaries, closures;
  llvm::DenseMap<std::pair<SymbolId, size_t>, uint64_t> contexts;
  /// The symbols whose closure is under way, and the place of each in the list.
  std::vector<SymbolId> unfinished;
  llvm::DenseMap<SymbolId, uint32_t> places;
};

} // namespace covpath::prove
