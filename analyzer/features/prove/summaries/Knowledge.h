// All that a proof of one scope may assume about functions and variables.

#pragma once

#include "prove/summaries/Effects.h"

#include "llvm/ADT/BitVector.h"

namespace covpath::prove {

/// Calls are followed so deep at most.
inline constexpr unsigned maxCallDepth = 8;

class Knowledge {
public:
  struct Caller {
    SymbolId function;
    uint32_t callCount;
  };

  Knowledge(const Linkage &linkage, const Outlines &outlines, Scope scope);

  const Linkage &linkage;
  const Scope scope;
  const ValueFlow values;

  /// Of a call of the symbol.
  const Effects &effectsOf(SymbolId callee) const {
    return effects[linkage[callee].definition.value_or(callee)];
  }
  const ValueSet &resultOf(SymbolId function) const;

  /// All functions that its indirect calls can go to. Nothing if there may be
  /// others.
  std::optional<std::vector<SymbolId>> pointeesOf(SymbolId function) const;

  /// Whether it is so small, with all that it calls, that each call in it can
  /// be followed.
  bool isCompact(SymbolId function) const;
  /// Any other function is known only by its summary.
  bool mayBeFollowed(SymbolId function) const;

  /// Whether some chain of calls leads to it from a function that is open.
  bool isLive(SymbolId function) const { return live.test(indexOf(function)); }
  /// The live ones, if it is closed.
  std::vector<Caller> callersOf(SymbolId function) const;

  /// Whether it is a `main` that only the C library calls.
  bool startsProgram(SymbolId function) const;
  /// Whether code that is not known can have a closed variable read or set, by
  /// calling any function but `main`. That may be on another thread.
  bool isUsedFromOutside(SymbolId variable) const {
    return usedFromOutside.test(indexOf(variable));
  }

  /// Whether a variable still has its initial value when `main` starts.
  bool isPristine(SymbolId variable) const {
    return isMainFirst || (values.isClosed(variable) &&
                           !setFromOutside.test(indexOf(variable)));
  }

  /// Whether the map uses `malloc`, or else `realloc`, through a pointer.
  bool pointsTo(MapId map, StringRef allocator) const {
    return addressed.contains({map, allocator});
  }

private:
  static unsigned indexOf(SymbolId symbol) {
    return static_cast<unsigned>(symbol);
  }
  void findLive();
  void findTreeSizes();

  IdVector<SymbolId, Effects> effects;
  llvm::BitVector live, isInSmallMap;
  llvm::SparseBitVector<> usedFromOutside, setFromOutside;
  /// In instructions, if each call were replaced by its callee.
  IdVector<SymbolId, uint64_t> treeSizes;
  bool isMainUsed = false;
  bool isMainFirst; ///< None of the program's code runs before it.
  std::set<std::pair<MapId, StringRef>> addressed;
};

} // namespace covpath::prove
