// Values for variables, and a local search for ones that satisfy a formula.
//
// Nearly all paths are feasible, and this shows it far faster than a solver. It
// can only fail to find values, so no proof rests on it.

#pragma once

#include "logic/Terms.h"

#include <random>

namespace covpath::logic {

class Assignment {
public:
  /// Every variable starts as 0.
  explicit Assignment(const Terms &terms) : terms(terms) {}

  uint64_t valueOf(Term term);
  void set(Term variable, uint64_t value);
  /// For a variable that nothing has used yet, so that no value is forgotten.
  void setUnused(Term variable, uint64_t value);
  /// Call it after `Terms::bind`.
  void forget() { ++version; }
  /// Whether `valueOf` has needed the term since the last change.
  bool hasUsed(Term term) const;

  /// Changes one variable at a time until all of `conjuncts` hold. If that
  /// takes too many steps, it changes nothing.
  bool search(ArrayRef<Term> conjuncts, unsigned steps);

  uint64_t evaluations() const { return evaluated; }

private:
  struct Slot {
    uint64_t value = 0, version = 0;
  };
  struct Wish {
    Term term;
    uint64_t value;
  };

  uint64_t evaluate(Term term);
  bool chance(unsigned outOf) { return random() % outOf == 0; }
  uint64_t anyValue(unsigned width);
  Wish wishOfOperand(Wish wish);
  Wish wishOfArm(const Node &node, uint64_t wanted);
  uint64_t integerOperand(const Node &node, unsigned side, uint64_t wanted);
  uint64_t floatingOperand(const Node &node, unsigned side, uint64_t wanted);

  const Terms &terms;
  IdVector<Term, Slot> slots;
  uint64_t version = 1, evaluated = 0;
  std::mt19937_64 random;
};

} // namespace covpath::logic
