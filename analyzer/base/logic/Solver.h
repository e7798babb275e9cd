// Decides whether some truth values can all hold.

#pragma once

#include "logic/Assignment.h"
#include "logic/Z3.h"

namespace covpath::logic {

/// It keeps the last values that it found, which often nearly fit the next
/// query too.
class Solver {
public:
  Solver(Terms &terms, Z3 &z3) : terms(terms), z3(z3), values(terms) {}

  struct Decision {
    Truth truth;
    /// If they cannot hold, the indexes of some that already conflict.
    std::vector<size_t> conflict;
  };

  /// The facts that are likeliest to conflict should come first.
  Decision decide(ArrayRef<Term> facts, Z3::Limits limits);

  Assignment &assignment() { return values; }
  const Assignment &assignment() const { return values; }

private:
  Decision findDecision(ArrayRef<Term> facts, Z3::Limits limits);
  std::vector<Term> connectedToLast(ArrayRef<Term> conjuncts) const;
  Truth ask(ArrayRef<Term> conjuncts, Z3::Limits limits);

  Terms &terms;
  Z3 &z3;
  Assignment values;
};

} // namespace covpath::logic
