// Formulas over bit vectors. Equal terms are one term, and each is simplified
// as it is made, so that most queries never need a solver.

#pragma once

#include "logic/Operations.h"
#include "support/Support.h"

#include "llvm/ADT/DenseMap.h"

namespace covpath::logic {

enum class Term : uint32_t { False, True };

struct Node {
  Op op;
  uint8_t width;
  std::array<Term, 3> slots;
  Range range; ///< Of its values under all assignments.

  ArrayRef<Term> operands() const { return {slots.data(), arityOf(op)}; }
  bool isConstant() const { return op == Op::Constant; }
};

class Terms {
public:
  Terms();

  const Node &operator[](Term term) const { return nodes[term]; }
  size_t size() const { return nodes.size(); }
  unsigned widthOf(Term term) const { return nodes[term].width; }
  std::optional<uint64_t> constantOf(Term term) const;

  Term constant(unsigned width, uint64_t value);
  Term variable(unsigned width);
  Term late();
  /// `meaning` must not depend on `late`.
  void bind(Term late, Term meaning) { nodes[late].slots[0] = meaning; }

  Term apply(Op op, Term a, Term b);
  Term apply(Op op, Term a, uint64_t b) {
    return apply(op, a, constant(widthOf(a), b));
  }
  Term convert(Op op, Term a, unsigned width);
  /// Extends or truncates, as the widths ask.
  Term resize(Term a, unsigned width, bool isSigned = false);
  Term ite(Term condition, Term ifTrue, Term ifFalse);
  Term negate(Term a);
  Term both(Term a, Term b) { return apply(Op::And, a, b); }
  Term either(Term a, Term b) { return negate(both(negate(a), negate(b))); }

  /// The term as another plus a constant.
  std::pair<Term, uint64_t> splitOffset(Term term);
  /// `sum` minus `part`, which it takes out of the sum if it can.
  Term without(Term sum, Term part);
  /// Appends the conjuncts of a truth value that are not plainly true.
  void flatten(Term term, std::vector<Term> &conjuncts) const;

private:
  Term intern(Op op, unsigned width, std::array<Term, 3> slots, Range range);
  std::optional<Term> simplify(Op op, Term a, Term b);
  std::optional<Term> simplifyWithConstant(Op op, Term a, uint64_t b);
  std::optional<Term> simplifyEquality(Term a, uint64_t b);
  bool isPositive(Term term) const {
    return nodes[term].range.high < signBit(widthOf(term));
  }
  bool areOpposite(Term a, Term b) const;

  IdVector<Term, Node> nodes;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Term> known;
  llvm::DenseMap<std::pair<Term, uint64_t>, Term> equalities;
};

} // namespace covpath::logic
