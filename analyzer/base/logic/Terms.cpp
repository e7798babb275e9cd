// Makes and simplifies terms.

#include "logic/Terms.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace covpath::logic {
namespace {

bool isCommutative(Op op) {
  return is_contained({Op::And, Op::Or, Op::Xor, Op::Add, Op::Mul, Op::Equal,
                       Op::SAddOverflows, Op::SMulOverflows, Op::UMulOverflows,
                       Op::FEqual},
                      op);
}

/// What an operation amounts to on numbers that are not negative.
Op withoutSign(Op op) {
  switch (op) {
  case Op::SDiv:
    return Op::UDiv;
  case Op::SRem:
    return Op::URem;
  case Op::AShr:
    return Op::LShr;
  case Op::SLess:
    return Op::ULess;
  default:
    return op;
  }
}

/// The table's hash sees only the lower half, so both parts go into that.
uint64_t pack(uint32_t low, Term high) {
  auto number = static_cast<uint32_t>(high);
  return (low ^ (number * 0x9e3779b1U)) | uint64_t{number} << 32;
}

} // namespace

Terms::Terms() {
  constant(1, 0);
  constant(1, 1);
}

Term Terms::intern(Op op, unsigned width, std::array<Term, 3> slots,
                   Range range) {
  std::pair key{pack(static_cast<unsigned>(op) | width << 8, slots[0]),
                pack(static_cast<uint32_t>(slots[1]), slots[2])};
  if (range.low == range.high) {
    op = Op::Constant;
    key = {width << 8, range.low ^ (range.low >> 32)};
  }
  auto [found, isNew] = known.try_emplace(key);
  if (isNew)
    found->second = nodes.add({op, static_cast<uint8_t>(width), slots, range});
  return found->second;
}

std::optional<uint64_t> Terms::constantOf(Term term) const {
  if (!nodes[term].isConstant())
    return std::nullopt;
  return nodes[term].range.low;
}

Term Terms::constant(unsigned width, uint64_t value) {
  value &= maskOf(width);
  return intern(Op::Constant, width, {}, {value, value});
}

Term Terms::variable(unsigned width) {
  return nodes.add(
      {Op::Variable, static_cast<uint8_t>(width), {}, {0, maskOf(width)}});
}

Term Terms::late() { return nodes.add({Op::Late, 1, {Term::True}, {0, 1}}); }

bool Terms::areOpposite(Term a, Term b) const {
  return (nodes[a].op == Op::Not && nodes[a].slots[0] == b) ||
         (nodes[b].op == Op::Not && nodes[b].slots[0] == a);
}

std::pair<Term, uint64_t> Terms::splitOffset(Term term) {
  Node node = nodes[term];
  if (node.isConstant())
    return {constant(node.width, 0), node.range.low};
  if (node.op == Op::Add && nodes[node.slots[1]].isConstant())
    return {node.slots[0], nodes[node.slots[1]].range.low};
  return {term, 0};
}

Term Terms::without(Term sum, Term part) {
  Node node = nodes[sum];
  if (node.op == Op::Add && is_contained(node.operands(), part))
    return node.slots[node.slots[0] == part ? 1 : 0];
  return apply(Op::Sub, sum, part);
}

std::optional<Term> Terms::simplifyEquality(Term a, uint64_t b) {
  Node node = nodes[a];
  auto [first, second, third] = node.slots;
  if (node.width == 1)
    return b != 0 ? a : negate(a);
  if (node.op == Op::ZeroExtend || node.op == Op::SignExtend) {
    unsigned width = widthOf(first);
    return compute(node.op, width, node.width, b & maskOf(width), 0) == b
               ? apply(Op::Equal, first, b)
               : Term::False;
  }
  if (node.op == Op::Ite &&
      (nodes[second].isConstant() || nodes[third].isConstant())) {
    if (auto found = equalities.find({a, b}); found != equalities.end())
      return found->second;
    Term ifTrue = apply(Op::Equal, second, b);
    Term result = ite(first, ifTrue, apply(Op::Equal, third, b));
    return equalities[{a, b}] = result;
  }
  return std::nullopt;
}

std::optional<Term> Terms::simplifyWithConstant(Op op, Term a, uint64_t b) {
  unsigned width = widthOf(a);
  if ((b == 0 &&
       is_contained({Op::Or, Op::Xor, Op::Add, Op::Shl, Op::LShr, Op::AShr},
                    op)) ||
      (b == 1 && (op == Op::Mul || op == Op::UDiv)) ||
      (b == maskOf(width) && op == Op::And))
    return a;
  if (op == Op::Xor && b == maskOf(width))
    return negate(a);
  if (op == Op::Sub)
    return apply(Op::Add, a, -b);
  if (op == Op::Add)
    if (auto [root, offset] = splitOffset(a); offset != 0)
      return apply(Op::Add, root, offset + b);
  return op == Op::Equal ? simplifyEquality(a, b) : std::nullopt;
}

std::optional<Term> Terms::simplify(Op op, Term a, Term b) {
  unsigned width = widthOf(a);
  if (op == Op::Or && width == 1)
    return either(a, b);
  if (std::optional<uint64_t> value = constantOf(b))
    return simplifyWithConstant(op, a, *value);
  if (a == b && (op == Op::And || op == Op::Or))
    return a;
  if (a == b && op == Op::Equal)
    return Term::True;
  if (a == b && (op == Op::ULess || op == Op::SLess))
    return Term::False;
  if ((a == b && (op == Op::Sub || op == Op::Xor)) ||
      (op == Op::And && areOpposite(a, b)))
    return constant(width, 0);
  if (op != Op::Add || width != 64)
    return std::nullopt;
  // An address keeps its constant outermost, where memory can see it.
  auto [left, leftOffset] = splitOffset(a);
  auto [right, rightOffset] = splitOffset(b);
  if (leftOffset == 0 && rightOffset == 0)
    return std::nullopt;
  return apply(op, apply(op, left, right), leftOffset + rightOffset);
}

Term Terms::apply(Op op, Term a, Term b) {
  auto rank = [&](Term term) {
    return std::pair(nodes[term].isConstant(), term);
  };
  if (isCommutative(op) && rank(b) < rank(a))
    std::swap(a, b);
  if (isPositive(a) && isPositive(b))
    op = withoutSign(op);
  unsigned width = isPredicate(op) ? 1 : widthOf(a);
  Range range = rangeOf(op, widthOf(a), width, nodes[a].range, nodes[b].range);
  if (range.low != range.high)
    if (std::optional<Term> simpler = simplify(op, a, b))
      return *simpler;
  return intern(op, width, {a, b}, range);
}

Term Terms::convert(Op op, Term a, unsigned width) {
  Node node = nodes[a];
  if (op == Op::SignExtend && isPositive(a))
    op = Op::ZeroExtend;
  bool isExtended = node.op == Op::ZeroExtend || node.op == Op::SignExtend;
  if (isExtended && (op == Op::Truncate || op == node.op))
    return resize(node.slots[0], width, node.op == Op::SignExtend);
  return intern(op, width, {a}, rangeOf(op, node.width, width, node.range, {}));
}

Term Terms::resize(Term a, unsigned width, bool isSigned) {
  if (width <= widthOf(a))
    return width == widthOf(a) ? a : convert(Op::Truncate, a, width);
  return convert(isSigned ? Op::SignExtend : Op::ZeroExtend, a, width);
}

Term Terms::negate(Term a) {
  return nodes[a].op == Op::Not ? nodes[a].slots[0]
                                : convert(Op::Not, a, widthOf(a));
}

Term Terms::ite(Term condition, Term ifTrue, Term ifFalse) {
  if (condition == Term::True || ifTrue == ifFalse)
    return ifTrue;
  if (condition == Term::False)
    return ifFalse;
  if (nodes[condition].op == Op::Not)
    return ite(nodes[condition].slots[0], ifFalse, ifTrue);
  if (ifTrue == Term::True || ifTrue == condition)
    return either(condition, ifFalse);
  if (ifFalse == Term::False || ifFalse == condition)
    return both(condition, ifTrue);
  if (ifTrue == Term::False)
    return both(negate(condition), ifFalse);
  if (ifFalse == Term::True)
    return either(negate(condition), ifTrue);
  Range a = nodes[ifTrue].range, b = nodes[ifFalse].range;
  return intern(Op::Ite, widthOf(ifTrue), {condition, ifTrue, ifFalse},
                {std::min(a.low, b.low), std::max(a.high, b.high)});
}

void Terms::flatten(Term term, std::vector<Term> &conjuncts) const {
  SmallDenseSet<Term, 16> seen;
  for (SmallVector<Term> work{term}; !work.empty();) {
    Term next = work.pop_back_val();
    const Node &node = nodes[next];
    if (next == Term::True || !seen.insert(next).second)
      continue;
    if (node.op == Op::And)
      append_range(work, node.operands());
    else
      conjuncts.push_back(next);
  }
}

} // namespace covpath::logic
