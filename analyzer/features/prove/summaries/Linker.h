// Says which definition each map means by a name, and who else can name it.

#pragma once

#include "format/Scope.h"
#include "graph/Project.h"
#include "ir/Libc.h"
#include "prove/summaries/Outlines.h"
#include "prove/summaries/ValueSet.h"

namespace covpath::prove {

using format::Scope;

struct Symbol {
  MapId map;
  const outline::Symbol *stored;
  /// The definition that a use of it means, if that is certain.
  std::optional<SymbolId> definition;
  /// The other definitions that a use of it may reach.
  SmallVector<SymbolId, 0> namesakes;
  /// The narrowest scope in which the data holds all uses of this definition.
  std::optional<Scope> closedIn;
  /// Only if it is certain to mean the standard library's function.
  ir::LibcFunction library;
  /// Its index among the functions of its map, if it is measured.
  std::optional<uint32_t> measured;
  bool isTest = false; ///< Or otherwise no part of the product.

  bool isFunction() const { return stored->kind == outline::Symbol::Function; }
  bool hasBody() const { return stored->size != 0; }
};

struct Linkage {
  IdVector<SymbolId, Symbol> symbols;
  IdVector<MapId, uint32_t> firstSymbols;
  IdVector<MapId, uint64_t> pathHashes; ///< Of the file that was compiled.
  /// For each function that a map measures. Nothing if its outline is missing.
  IdVector<MapId, std::vector<std::optional<SymbolId>>> measured;
  /// The program has its own `memcpy`, `memmove` or `memset`.
  bool hasOwnCopying = false;
  /// It has its own `malloc`, `new` or the like, which any library may call.
  bool hasOwnAllocator = false;
  /// The product has a `main`.
  bool isProgram = false;

  SymbolId symbolAt(MapId map, uint32_t index) const {
    return SymbolId{firstSymbols[map] + index};
  }
  const Symbol &operator[](SymbolId id) const { return symbols[id]; }
};

/// Nothing is closed in a scope beyond `widest`.
Linkage link(const store::Data &data, const graph::Project &project,
             const Outlines &outlines, Scope widest);

} // namespace covpath::prove
