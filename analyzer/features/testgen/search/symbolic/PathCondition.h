// A path condition: what an input must satisfy in order to take the path of one
// real run. It also lists the branches at which another input could leave it.

#pragma once

#include "logic/Solver.h"
#include "testgen/search/symbolic/SymbolicInput.h"

#include "llvm/ADT/DenseSet.h"

namespace llvm {
class BasicBlock;
class Instruction;
} // namespace llvm

namespace covpath::testgen {

/// The start of the path, by how many of each the run had gathered.
struct Prefix {
  uint32_t facts, pins, visits;
};

/// A way that the run did not take.
struct Branch {
  const llvm::Instruction *branch;
  const llvm::BasicBlock *to;
  Term condition;
  Prefix prefix;
};

struct Compared {
  const llvm::Instruction *comparison;
  Term left, right;
  Prefix prefix;
};

class PathCondition {
public:
  PathCondition(const Slot &arguments, DataValue input, logic::Z3 &z3)
      : solver(terms, z3),
        variables(arguments, std::move(input), terms, solver.assignment()) {}
  PathCondition(const PathCondition &) = delete;

  /// Its value in the real run. Not after `solve`.
  uint64_t valueOf(Term term) { return solver.assignment().valueOf(term); }
  Prefix now(uint32_t visits) const {
    return {static_cast<uint32_t>(facts.size()),
            static_cast<uint32_t>(pins.size()), visits};
  }
  /// Adds what the run needed in order to go on as it did.
  void require(Term fact);
  /// Says that the rest was worked out for this one value of the term.
  void pin(Term term);

  /// An input that runs as this one did through the prefix, and meets `wanted`.
  /// It differs as little as it can, and stays plain if it can.
  std::optional<DataValue> solve(Prefix prefix, Term wanted);

  /// A count of what it has done, in about microseconds, without Z3's.
  uint64_t work() const;

  logic::Terms terms;
  logic::Solver solver;
  SymbolicInput variables;
  std::vector<Branch> untaken;
  std::vector<Compared> comparisons;

private:
  std::vector<Term> facts, pins;
  llvm::DenseSet<Term> known;
  uint64_t factsRead = 0;
};

} // namespace covpath::testgen
