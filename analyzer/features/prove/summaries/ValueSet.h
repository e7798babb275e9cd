// What a value can ever be: a few numbers, or the addresses of some functions.

#pragma once

#include "format/Outline.h"
#include "support/Support.h"

namespace covpath::prove {

/// A symbol of one map.
enum class SymbolId : uint32_t {};

struct ValueSet {
  static constexpr size_t maxNumbers = 16;
  enum Rest : uint8_t { Nothing, NonZero };

  SmallVector<uint64_t, 1> numbers; ///< Sorted. Negative ones keep their width.
  SmallVector<SymbolId, 0> functions; ///< Sorted.
  /// What else it can be. That can be a function too, but only one that has
  /// escaped.
  Rest rest = Nothing;

  static ValueSet any() { return {{0}, {}, NonZero}; }

  bool hasZero() const { return !numbers.empty() && numbers.front() == 0; }
  bool isOfNumbers() const { return rest == Nothing && functions.empty(); }
  /// Whether some values are in it and some are not.
  bool tellsSomething() const {
    return isOfNumbers() ? !numbers.empty() : !hasZero();
  }

  /// Returns whether it has grown.
  bool add(const ValueSet &other, format::outline::Conversion conversion = {});

  /// As in "always holds -1, 0 or 1", for a set that `tellsSomething`.
  std::string text(StringRef verb, unsigned width) const;
};

} // namespace covpath::prove
