// A decision in the sense of MC/DC: its conditions, its test vectors, and which
// of those show that a condition decides the outcome by itself.

#pragma once

#include "format/Vectors.h"
#include "graph/Function.h"

namespace covpath {

using Path = SmallVector<NodeId, 3>;

class Decision {
public:
  struct Condition {
    /// The node that ends with it, or that computes it if it `!isBranched`.
    std::optional<NodeId> node;
    bool isBranched = true;
    graph::Location location;
    std::string text, subject;           ///< As in a `graph::Node`.
    std::array<graph::Edge, 2> outcomes; ///< In the order of its node's edges.
    std::optional<source::Span> span;

    bool isTrueOn(unsigned outcome) const {
      return outcomes[outcome].outcome == "true";
    }
  };

  /// One evaluation of the decision.
  struct Vector {
    struct Value {
      uint32_t condition;
      unsigned outcome;
    };
    SmallVector<Value> values; ///< Of the conditions that are evaluated.
    bool result = false;
  };

  /// Vectors that agree up to one condition, listed by their outcome there. Any
  /// two with different outcomes differ in their result, and in no other
  /// condition that both evaluate. So each such pair shows independence.
  using Pairs = std::array<std::vector<uint32_t>, 2>;

  /// It must have at most `format::maxVectors`.
  Decision(const graph::Function &function, const graph::Formula &formula,
           std::string place);

  uint32_t vectorCount() const { return ways.front(); }
  Vector vector(uint32_t number) const;
  /// As in "TF-": a letter for each condition, or a dash if it is skipped.
  std::string pattern(uint32_t number) const;
  /// The paths that a vector takes, in order. There are several where an
  /// operand holds decisions of its own. The last may end in a
  /// `format::operandOutcome`.
  SmallVector<Path, 1> routesOf(uint32_t number) const;

  /// What an outcome adds to the number of a vector.
  uint32_t increment(uint32_t condition, unsigned outcome) const {
    return outcome == 0 ? 0 : ways[shape.conditions[condition].next[0]];
  }

  const format::Formula shape;
  const std::string place; ///< "file:line"
  std::vector<Condition> conditions;
  /// For each condition. A vector that is in none of them masks it.
  std::vector<std::vector<Pairs>> pairs;

private:
  void findPairs();

  std::vector<uint32_t> ways;
};

/// What a requirement asks of a decision: one vector, or a condition's effect.
struct DecisionPart {
  std::shared_ptr<const Decision> decision;
  uint32_t index = 0; ///< Among its function's decisions.
  /// Among its function's vectors, the index of the decision's first.
  uint32_t firstVector = 0;
  std::optional<uint32_t> vector, condition;
  std::optional<unsigned> outcome; ///< Of the condition, under masking MC/DC.

  /// The vectors that can help to cover it.
  std::vector<uint32_t> helpfulVectors() const;
};

} // namespace covpath
