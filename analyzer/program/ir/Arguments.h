// Bounds on the arguments that a function's callers can pass.

#pragma once

#include "logic/Operations.h"

#include <vector>

namespace covpath::ir {

/// The `span` + 1 numbers from `first` on. They may wrap round to 0.
struct Interval {
  uint8_t width = 64;
  uint64_t first = 0, span = UINT64_MAX;
  bool lacksZero = false;

  bool holds(uint64_t value) const {
    return distanceTo(value) <= span &&
           !(lacksZero && (value & logic::maskOf(width)) == 0);
  }
  /// The value itself, or else the nearer end.
  uint64_t nearestTo(uint64_t value) const {
    uint64_t past = distanceTo(value) - span,
             before = -distanceTo(value) & logic::maskOf(width);
    if (distanceTo(value) <= span)
      return holds(value) ? value : 1;
    return (past < before ? first + span : first) & logic::maskOf(width);
  }

  bool operator==(const Interval &) const = default;
  static void fields(auto &self, auto &io) {
    io(self.width, self.first, self.span, self.lacksZero);
  }

private:
  uint64_t distanceTo(uint64_t value) const {
    return (value - first) & logic::maskOf(width);
  }
};

/// Each call keeps within one of these lists, which have an interval for each
/// argument of the IR. With no list, any call is possible.
using ArgumentBounds = std::vector<std::vector<Interval>>;

} // namespace covpath::ir
