// Decides paths in one model of a function, which may start in its callers.

#pragma once

#include "logic/Solver.h"
#include "prove/Obligations.h"
#include "prove/Paths.h"

namespace covpath::prove {

/// What a model is made from.
struct Premises {
  const Knowledge &knowledge;
  ArrayRef<SymbolId> chain; ///< The function, and then its callers.
  /// The outermost gets only arguments that its calls pass.
  bool knowsArguments = false;
  Effort effort = Effort::Full;
  bool wantsReasons = true; ///< Otherwise the causes may be too many.
  /// Takes the place of the function's own code. It has counters of visits, so
  /// invariants then also relate the variables that step together.
  const ControlFlow *monitored = nullptr;
  unsigned leastTurns = 0; ///< As in an `Exploration`, and so is the next.
  bool isBounded = false;
};

class Model {
public:
  /// Unless it `unrolls`, each loop starts in any state, and only small
  /// callees are followed.
  Model(Program &program, const Premises &premises, logic::Z3 &z3,
        bool unrolls);

  /// The findings must be sorted by path. Returns how many it got to.
  size_t decide(ArrayRef<format::Finding *> findings, Work allowance);

  /// Whether one that unrolls would know more about all paths.
  bool isCoarse() const;
  /// Those that it has allowed, and whose own conditions depend on a loop.
  llvm::DenseSet<const format::Finding *> loopBound;

  bool hasLoops() const { return exploration.loopCount != 0; }
  /// Those with which the latest path was allowed.
  std::vector<uint64_t> arguments();

  Work work() const;

private:
  using Occasions = std::vector<std::vector<Fact>>;
  using Causes = std::set<format::Cause>;

  Work z3Work() const { return z3.calls() * 4000 + z3.resourcesUsed() / 2; }
  void decide(const Obligation &obligation, format::Finding &finding);
  logic::Truth checkWithLemmas(const Obligation &obligation,
                               Occasions &occasions, Causes &causes,
                               format::Need *need = nullptr);
  bool dependsOnLoop(const Occasions &occasions, size_t steps);
  bool isBroken(const Lemma &lemma);
  bool addInvariant(Work until);
  logic::Z3::Limits limits() const;
  logic::Truth check(const Occasions &occasions, Causes &causes);
  std::vector<format::Cause> smallestReason(const Occasions &occasions,
                                            Causes causes);
  std::vector<format::Cause> callsInChain() const;

  const Premises &premises;
  logic::Z3 &z3;
  logic::Terms terms;
  logic::Solver solver;
  Exploration exploration;
  Work z3Before;
  llvm::DenseSet<Term> studied;
  llvm::BitVector fromLoop; ///< For each term so far.
  unsigned defeats = 0;
};

} // namespace covpath::prove
