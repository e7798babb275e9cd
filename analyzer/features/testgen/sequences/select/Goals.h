// What the tests of a library should do. Each goal has a number.

#pragma once

#include "testgen/execute/Tracker.h"
#include "testgen/sequences/execute/Runner.h"

namespace covpath::testgen::sequences {

struct Goal {
  enum Kind : uint8_t {
    Cover, ///< A requirement.
    Call,  ///< A public function.
    /// A branch in code that has no graph, by a hash. That is the headers' code
    /// which only the tests compile.
    Branch,
    Kill ///< A mutant.
  };

  static uint32_t of(Kind kind, uint32_t which) { return kind << 28 | which; }
  static Kind kindOf(uint32_t goal) { return static_cast<Kind>(goal >> 28); }
  static uint32_t which(uint32_t goal) { return goal & 0xfffffff; }
};

/// Sorted.
using GoalList = std::vector<uint32_t>;

class Goals {
public:
  struct Wanted {
    llvm::BitVector requirements, functions;
    /// Takes the symbol of a function without a graph.
    std::function<bool(const std::string &)> hasBranches;
  };

  Goals(const Context &context, const Coverage &coverage,
        const Library &library, Wanted wanted);

  /// Those but the kills that the latest run of `calls` has met. It must have
  /// been traced.
  GoalList metBy(const Runner &runner, const Sequence &calls);

  const Trackers trackers;

private:
  const Library &library;
  Wanted wanted;
  llvm::BitVector hasBranches;
};

} // namespace covpath::testgen::sequences
