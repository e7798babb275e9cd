// The test vectors of a formula, and their numbers. The plugin numbers with
// this code and the analyzer decodes with it, so it is part of the map's
// format.
//
// A vector is one way through a formula's conditions. Its number is how many
// come before it, if each condition's first outcome is listed first. So only a
// second outcome adds something: the count of vectors after the first.

#pragma once

#include "format/Map.h"

#include <algorithm>

namespace covpath::format {

/// A formula with more is not measured.
inline constexpr uint32_t maxVectors = 1 << 18;

/// For each condition, and then each outcome of the formula, the number of ways
/// from there to the end. The first is thus the number of vectors. None is more
/// than `maxVectors + 1`.
inline std::vector<uint32_t> countWays(const Formula &formula) {
  std::vector<uint32_t> ways(formula.conditions.size() + 2, 1);
  for (size_t index = formula.conditions.size(); index-- > 0;) {
    const Condition &condition = formula.conditions[index];
    ways[index] = std::min(ways[condition.next[0]] + ways[condition.next[1]],
                           maxVectors + 1);
  }
  return ways;
}

/// How many event ids it has: one for each vector, if any vector has a probe.
inline uint32_t idCountOf(const Formula &formula) {
  if (!formula.probesAll && !formula.endsUnbranched())
    return 0;
  uint32_t vectors = countWays(formula).front();
  return vectors <= maxVectors ? vectors : 0;
}

/// The outcomes of a last operand that is not branched on are no nodes. To the
/// prover and the generator they look like nodes, with these numbers.
inline constexpr uint32_t firstOperandOutcome = 1 << 30;

/// `root` is the node of the formula's first condition.
constexpr uint32_t operandOutcome(uint32_t root, uint32_t outcome) {
  return firstOperandOutcome + 2 * root + outcome;
}
constexpr bool isOperandOutcome(uint32_t node) {
  return node / firstOperandOutcome == 1;
}

} // namespace covpath::format
