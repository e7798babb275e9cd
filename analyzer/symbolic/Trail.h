// One real run as formulas over its input: the conditions that it met, and the
// places where another input could go another way.

#ifndef COVPATH_SYMBOLIC_TRAIL_H
#define COVPATH_SYMBOLIC_TRAIL_H

#include "logic/Solver.h"
#include "symbolic/Unknowns.h"

#include "llvm/ADT/DenseSet.h"

namespace llvm {
class BasicBlock;
class Instruction;
} // namespace llvm

namespace covpath::symbolic {

/// How far the run had come.
struct Moment {
  uint32_t facts, pins, visits;
};

/// A way that the run did not take.
struct Fork {
  const llvm::Instruction *branch;
  const llvm::BasicBlock *to;
  Term condition;
  Moment moment;
};

struct Compared {
  const llvm::Instruction *comparison;
  Term left, right;
  Moment moment;
};

class Trail {
public:
  Trail(const signature::DataType &arguments, signature::DataValue input,
        logic::Z3 &z3)
      : solver(terms, z3),
        unknowns(arguments, std::move(input), terms, solver.assignment()) {}
  Trail(const Trail &) = delete;

  /// Its value in the real run. Not after `solve`.
  uint64_t valueOf(Term term) { return solver.assignment().valueOf(term); }
  Moment now(uint32_t visits) const {
    return {static_cast<uint32_t>(facts.size()),
            static_cast<uint32_t>(pins.size()), visits};
  }
  /// Adds what the run needed in order to go on as it did.
  void require(Term fact);
  /// Says that the rest was worked out for this one value of the term.
  void pin(Term term);

  /// An input that runs as this one did up to the moment, and meets `wanted`.
  /// It differs as little as it can, and stays plain if it can.
  std::optional<signature::DataValue> solve(Moment moment, Term wanted);

  /// A count of what it has done, in about microseconds, without Z3's.
  uint64_t work() const;

  logic::Terms terms;
  logic::Solver solver;
  Unknowns unknowns;
  std::vector<Fork> forks;
  std::vector<Compared> comparisons;

private:
  std::vector<Term> facts, pins;
  llvm::DenseSet<Term> known;
  uint64_t factsRead = 0;
};

} // namespace covpath::symbolic

#endif
