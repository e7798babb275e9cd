// Lists a function's decisions, and finds which of their vectors a call runs.

#pragma once

#include "coverage/Coverage.h"

#include "llvm/ADT/DenseMap.h"

namespace covpath::criteria {

/// For one compiled copy of a function. It names a vector by its index among
/// all those of the function.
class VectorMatcher {
public:
  /// The evaluations that one call has under way, by their first vectors: the
  /// condition that comes next, and the sum so far.
  using State = llvm::SmallDenseMap<uint32_t, std::pair<uint32_t, uint32_t>, 2>;

  /// `formula` is its index in the copy, unless it is a lone condition.
  void add(const DecisionPart &first, std::optional<uint32_t> formula);

  /// The vector that a call completes by going from one node to another. `to`
  /// may be a `format::operandOutcome`. The call's earlier edges may be
  /// unknown, and then only a condition with one way to it completes any.
  std::optional<uint32_t> advance(State &state, uint32_t from,
                                  uint32_t to) const;

  /// The vector that a probe has recorded.
  std::optional<uint32_t> recorded(const format::Event &event) const;

private:
  struct Place {
    const Decision *decision;
    uint32_t firstVector, condition;
    std::optional<uint32_t> onlySum; ///< If there is one way to it.
  };

  std::vector<std::shared_ptr<const Decision>> decisions;
  /// By the condition's node, or by its first `format::operandOutcome`.
  llvm::DenseMap<uint32_t, Place> places;
  llvm::DenseMap<uint32_t, uint32_t> firstOfFormula;
};

using VectorMatchers = std::map<std::pair<MapId, uint32_t>, VectorMatcher>;

struct Vectors {
  std::vector<Requirement> requirements; ///< Each is open or excluded.
  VectorMatchers byCopy;
};

/// Copies share a decision that has the same conditions. Fails if one has more
/// than `most` vectors.
std::optional<Vectors> listVectors(const store::Data &data,
                                   const graph::Project &project,
                                   const graph::Function &function,
                                   size_t most);

} // namespace covpath::criteria
