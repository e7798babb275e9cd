// Evaluates terms, and searches for values by pushing a wished-for result down
// to a variable, as in Niemetz, Preiner and Biere's propagation-based search.

#include "logic/Assignment.h"

#include <cmath>

using namespace llvm;

namespace covpath::logic {

uint64_t Assignment::valueOf(Term term) {
  slots.resize(terms.size());
  return evaluate(term);
}

uint64_t Assignment::evaluate(Term term) {
  const Node &node = terms[term];
  if (node.isConstant())
    return node.range.low;
  Slot &slot = slots[term];
  if (std::exchange(slot.version, version) == version ||
      node.op == Op::Variable)
    return slot.value;
  ++evaluated;
  uint64_t a = evaluate(node.slots[0]);
  if (node.op == Op::Ite)
    return slot.value = evaluate(node.slots[a != 0 ? 1 : 2]);
  if (node.op == Op::Late || (node.op == Op::And && a == 0))
    return slot.value = a;
  uint64_t b = arityOf(node.op) == 2 ? evaluate(node.slots[1]) : 0;
  return slot.value =
             compute(node.op, terms.widthOf(node.slots[0]), node.width, a, b);
}

void Assignment::setUnused(Term variable, uint64_t value) {
  slots.resize(terms.size());
  slots[variable].value = value & maskOf(terms.widthOf(variable));
}

void Assignment::set(Term variable, uint64_t value) {
  setUnused(variable, value);
  ++version;
}

bool Assignment::hasUsed(Term term) const {
  return static_cast<size_t>(term) < slots.size() &&
         slots[term].version == version;
}

uint64_t Assignment::anyValue(unsigned width) {
  if (chance(8))
    return signBit(width) - random() % 2;
  return chance(8) ? random() : random() % (chance(2) ? 4 : 64);
}

Assignment::Wish Assignment::wishOfArm(const Node &node, uint64_t wanted) {
  bool condition = evaluate(node.slots[0]) != 0;
  Term taken = node.slots[condition ? 1 : 2],
       other = node.slots[condition ? 2 : 1];
  Range range = terms[taken].range;
  if (wanted < range.low || wanted > range.high ||
      (evaluate(other) == wanted ? !chance(4) : chance(4)))
    return {node.slots[0], condition ? 0U : 1U};
  return {taken, wanted};
}

uint64_t Assignment::integerOperand(const Node &node, unsigned side,
                                    uint64_t wanted) {
  uint64_t own = evaluate(node.slots[side]),
           other = evaluate(node.slots[1 - side]);
  unsigned width = terms.widthOf(node.slots[0]);
  uint64_t gap = chance(2) ? 0 : random() % (chance(2) ? 4 : 64);
  switch (node.op) {
  case Op::And:
    return wanted | (own & ~other);
  case Op::Or:
    return (wanted & ~other) | (own & other & wanted);
  case Op::Xor:
    return wanted ^ other;
  case Op::Add:
    return wanted - other;
  case Op::Sub:
    return side == 0 ? wanted + other : other - wanted;
  case Op::Equal: {
    if (wanted != 0)
      return other;
    // Behind a mask, only some bits can differ.
    uint64_t highest = terms[node.slots[side]].range.high;
    return chance(3) && highest != other ? highest : other + gap + 1;
  }
  case Op::ULess:
  case Op::SLess:
    gap += wanted;
    return (wanted != 0) == (side == 0) ? other - gap : other + gap;
  case Op::SAddOverflows:
  case Op::SSubOverflows:
  case Op::SMulOverflows:
  case Op::UMulOverflows:
    return wanted != 0 ? signBit(width) - random() % 2 : gap;
  case Op::Mul:
    return compute(Op::SDiv, width, width, wanted, other);
  default:
    break;
  }
  if (side == 1)
    return anyValue(width);
  switch (node.op) {
  case Op::UDiv:
  case Op::SDiv:
    return wanted * other;
  case Op::URem:
  case Op::SRem:
    return wanted + other * gap;
  case Op::Shl:
    return compute(Op::LShr, width, width, wanted, other);
  default:
    return compute(Op::Shl, width, width, wanted, other);
  }
}

uint64_t Assignment::floatingOperand(const Node &node, unsigned side,
                                     uint64_t wanted) {
  unsigned width = terms.widthOf(node.slots[0]);
  if (node.op == Op::SignedToFloat || node.op == Op::UnsignedToFloat)
    return compute(Op::FloatToSigned, node.width, 64, wanted, 0);
  if (node.op == Op::FloatToSigned)
    return compute(Op::SignedToFloat, 64, width, wanted, 0);
  if (node.op == Op::FloatToFloat)
    return compute(node.op, node.width, width, wanted, 0);
  if (chance(4))
    return bitsOf(
        std::array<double, 6>{NAN, INFINITY, -INFINITY, 0, 1, -1}[random() % 6],
        width);
  double other = floatOf(evaluate(node.slots[1 - side]), width);
  double gap =
      std::ldexp(std::abs(other) + 1, -static_cast<int>(random() % 16));
  if (node.op == Op::FEqual)
    return bitsOf(wanted != 0 ? other : other + gap, width);
  if (node.op == Op::FLess)
    return bitsOf((wanted != 0) == (side == 0) ? other - gap : other + gap,
                  width);
  double result = floatOf(wanted, width);
  if (node.op == Op::FAdd || node.op == Op::FMul)
    return bitsOf(node.op == Op::FAdd ? result - other : result / other, width);
  if (node.op == Op::FSub)
    return bitsOf(side == 0 ? result + other : other - result, width);
  return bitsOf(side == 0 ? result * other : other / result, width);
}

/// A value for one operand that may bring the term nearer to the wish.
Assignment::Wish Assignment::wishOfOperand(Wish wish) {
  const Node &node = terms[wish.term];
  uint64_t wanted = wish.value & maskOf(node.width);
  Term first = node.slots[0];
  if (node.op == Op::Ite)
    return wishOfArm(node, wanted);
  if (node.op == Op::Truncate)
    return {first, (evaluate(first) & ~maskOf(node.width)) | wanted};
  if (arityOf(node.op) == 1 && !isFloating(node.op))
    return {first, node.op == Op::Not ? ~wanted : wanted};
  unsigned side = 0;
  if (arityOf(node.op) == 2 && !terms[node.slots[1]].isConstant())
    side = terms[first].isConstant() ? 1 : random() % 2;
  if (node.op == Op::And && node.width == 1)
    return {node.slots[wanted != 0 ? evaluate(first) : side], wanted};
  if (isFloating(node.op))
    return {node.slots[side], floatingOperand(node, side, wanted)};
  return {node.slots[side], chance(32) ? anyValue(terms.widthOf(first))
                                       : integerOperand(node, side, wanted)};
}

bool Assignment::search(ArrayRef<Term> conjuncts, unsigned steps) {
  std::vector<Wish> undo;
  for (size_t start = 0;; start = random()) {
    std::optional<Term> broken;
    for (size_t i = 0; i < conjuncts.size() && !broken; ++i)
      if (Term next = conjuncts[(start + i) % conjuncts.size()];
          valueOf(next) == 0)
        broken = next;
    if (!broken)
      return true;
    if (steps-- == 0)
      break;
    Wish wish{*broken, 1};
    for (; arityOf(terms[wish.term].op) != 0; ++evaluated)
      wish = wishOfOperand(wish);
    if (terms[wish.term].op == Op::Variable) {
      undo.push_back({wish.term, slots[wish.term].value});
      set(wish.term, wish.value);
    }
  }
  for (Wish old : reverse(undo))
    set(old.term, old.value);
  return false;
}

} // namespace covpath::logic
