// The variables that stand for the parts of an input.

#include "symbolic/Unknowns.h"

#include <cmath>

using namespace llvm;
using covpath::logic::Op;
using covpath::signature::DataType;
using covpath::signature::ValuePath;

namespace covpath::symbolic {
namespace {

constexpr int64_t tiny = 100, small = 30'000;
static_assert(signature::maxLength == UINT8_MAX, "A length has 8 bits.");

} // namespace

const DataType &Unknowns::typeAt(const ValuePath &path) const {
  const DataType *type = &arguments;
  for (uint32_t index : path)
    type = &type->part(index);
  return *type;
}

Term Unknowns::add(const ValuePath &path, Role role, unsigned width,
                   uint64_t value) {
  Term term = terms.variable(width);
  values.setUnused(term, value);
  unknowns[{path, role}] = {term, value};
  return term;
}

void Unknowns::wish(Term condition, Wish::Rank rank) {
  if (condition != Term::True && values.valueOf(condition) != 0)
    wished.push_back({condition, rank});
}

Term Unknowns::isWithin(Term term, int64_t low, int64_t high) {
  if (static_cast<uint64_t>(high - low) >= logic::maskOf(terms.widthOf(term)))
    return Term::True;
  return terms.apply(Op::ULess, terms.apply(Op::Sub, term, low),
                     high - low + 1);
}

void Unknowns::addWishes(const DataType &type, Term term) {
  if (type.kind == DataType::Char) {
    wish(
        terms.either(terms.apply(Op::Equal, term, 0), isWithin(term, ' ', '~')),
        Wish::Tiny);
  } else if (type.kind == DataType::Enum) {
    Term isNamed = Term::False;
    for (uint64_t value : make_second_range(type.enumerators))
      isNamed = terms.either(isNamed, terms.apply(Op::Equal, term, value));
    if (type.isClosed)
      limits.push_back(isNamed);
    wish(isNamed, Wish::Usual);
  } else if (type.kind == DataType::Float) {
    Term size = terms.apply(Op::And, term, logic::signBit(type.width) - 1);
    wish(terms.apply(Op::ULess, size, logic::bitsOf(small, type.width)),
         Wish::Small);
    wish(terms.apply(Op::ULess, size, logic::bitsOf(INFINITY, type.width)),
         Wish::Usual);
  } else {
    wish(isWithin(term, type.isSigned ? -tiny : 0, tiny), Wish::Tiny);
    wish(isWithin(term, type.isSigned ? -small : 0, small), Wish::Small);
  }
}

Term Unknowns::scalar(const ValuePath &path) {
  if (auto known = unknowns.find({path, Role::Scalar}); known != unknowns.end())
    return known->second.term;
  const DataType &type = typeAt(path);
  Term term = add(path, Role::Scalar, type.width, input.at(path).bits);
  addWishes(type, term);
  if (path.size() == 1 && signature::isCounter(arguments, path.front())) {
    limits.push_back(isWithin(term, type.isSigned ? -tiny : 0,
                              mostCounted(arguments, path.front())));
    if (type.isSigned)
      wish(terms.negate(terms.apply(Op::SLess, term, 0)), Wish::Usual);
  }
  return term;
}

Term Unknowns::length(const ValuePath &path) {
  auto counter = [&](unsigned index) {
    return terms.resize(scalar({index}), 64, arguments.parts[index].isSigned);
  };
  if (const DataType &type = typeAt(path); type.isPointer(DataType::Counted))
    return type.factor ? terms.apply(Op::Mul, counter(type.counter),
                                     counter(*type.factor))
                       : counter(type.counter);
  auto known = unknowns.find({path, Role::Length});
  if (known != unknowns.end())
    return terms.resize(known->second.term, 64);
  size_t size = input.at(path).parts.size();
  Term term = add(path, Role::Length, 8, size);
  wish(isWithin(term, 0, size + 8), Wish::Tiny);
  return terms.resize(term, 64);
}

Term Unknowns::isNull(const ValuePath &path) {
  if (auto known = unknowns.find({path, Role::Null}); known != unknowns.end())
    return known->second.term;
  return add(path, Role::Null, 1, input.at(path).isNull ? 1 : 0);
}

void Unknowns::reset() {
  for (const Unknown &unknown : make_second_range(unknowns))
    values.set(unknown.term, unknown.start);
}

signature::DataValue Unknowns::solution() const {
  signature::DataValue result = input;
  // A container's length comes after its elements, which it may cut off.
  for (const auto &[key, unknown] : reverse(unknowns)) {
    uint64_t value = values.valueOf(unknown.term);
    if (value == unknown.start)
      continue;
    signature::DataValue &part = result.editAt(key.first);
    if (key.second == Role::Scalar)
      part.bits = value;
    else if (key.second == Role::Null)
      part.isNull = value != 0;
    else
      part.parts.resize(value,
                        {typeAt(key.first).isText() ? uint64_t{'a'} : 0});
  }
  tidyArguments(arguments, result);
  return result;
}

} // namespace covpath::symbolic
