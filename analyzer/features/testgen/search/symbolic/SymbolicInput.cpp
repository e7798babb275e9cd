// The variables that stand for the parts of an input.

#include "testgen/search/symbolic/SymbolicInput.h"

#include <cmath>

using namespace llvm;
using covpath::logic::Op;

namespace covpath::testgen {
namespace {

constexpr int64_t tiny = 100, small = 30'000;
static_assert(maxLength == UINT8_MAX, "A length has 8 bits.");

} // namespace

Slot SymbolicInput::typeAt(const ValuePath &path) const {
  Slot type = arguments;
  for (uint32_t index : path)
    type = type.part(index);
  return type;
}

Term SymbolicInput::add(const ValuePath &path, Role role, unsigned width,
                        uint64_t value) {
  Term term = terms.variable(width);
  values.setUnused(term, value);
  variables[{path, role}] = {term, value};
  return term;
}

void SymbolicInput::prefer(Term condition, Preference::Rank rank) {
  if (condition != Term::True && values.valueOf(condition) != 0)
    preferred.push_back({condition, rank});
}

Term SymbolicInput::isWithin(Term term, int64_t low, int64_t high) {
  if (static_cast<uint64_t>(high - low) >= logic::maskOf(terms.widthOf(term)))
    return Term::True;
  return terms.apply(Op::ULess, terms.apply(Op::Sub, term, low),
                     high - low + 1);
}

void SymbolicInput::addPreferences(const Slot &type, Term term) {
  if (type.kind == DataType::Char) {
    prefer(
        terms.either(terms.apply(Op::Equal, term, 0), isWithin(term, ' ', '~')),
        Preference::Tiny);
  } else if (type.kind == DataType::Enum) {
    Term isNamed = Term::False;
    for (uint64_t value : make_second_range(type->enumerators()))
      isNamed = terms.either(isNamed, terms.apply(Op::Equal, term, value));
    if (type->isClosed())
      limits.push_back(isNamed);
    prefer(isNamed, Preference::Usual);
  } else if (type.kind == DataType::Float) {
    Term size = terms.apply(Op::And, term, logic::signBit(type.width) - 1);
    prefer(terms.apply(Op::ULess, size, logic::bitsOf(small, type.width)),
           Preference::Small);
    prefer(terms.apply(Op::ULess, size, logic::bitsOf(INFINITY, type.width)),
           Preference::Usual);
  } else {
    prefer(isWithin(term, type.isSigned ? -tiny : 0, tiny), Preference::Tiny);
    prefer(isWithin(term, type.isSigned ? -small : 0, small),
           Preference::Small);
  }
}

Term SymbolicInput::scalar(const ValuePath &path) {
  if (auto known = variables.find({path, Role::Scalar});
      known != variables.end())
    return known->second.term;
  const Slot &type = typeAt(path);
  Term term = add(path, Role::Scalar, type.width, input.at(path).bits);
  addPreferences(type, term);
  if (path.size() == 1 && isCounter(arguments, path.front())) {
    limits.push_back(isWithin(term, type.isSigned ? -tiny : 0,
                              mostCounted(arguments, path.front())));
    if (type.isSigned)
      prefer(terms.negate(terms.apply(Op::SLess, term, 0)), Preference::Usual);
  }
  return term;
}

Term SymbolicInput::length(const ValuePath &path) {
  auto counter = [&](unsigned index) {
    return terms.resize(scalar({index}), 64, arguments.part(index).isSigned);
  };
  if (const Slot &type = typeAt(path); type.isPointer(Shape::Counted))
    return type.shape->factor
               ? terms.apply(Op::Mul, counter(type.shape->counter),
                             counter(*type.shape->factor))
               : counter(type.shape->counter);
  auto known = variables.find({path, Role::Length});
  if (known != variables.end())
    return terms.resize(known->second.term, 64);
  size_t size = input.at(path).parts.size();
  Term term = add(path, Role::Length, 8, size);
  prefer(isWithin(term, 0, size + 8), Preference::Tiny);
  return terms.resize(term, 64);
}

Term SymbolicInput::isNull(const ValuePath &path) {
  if (auto known = variables.find({path, Role::Null}); known != variables.end())
    return known->second.term;
  return add(path, Role::Null, 1, input.at(path).isNull ? 1 : 0);
}

void SymbolicInput::reset() {
  for (const Variable &unknown : make_second_range(variables))
    values.set(unknown.term, unknown.start);
}

DataValue SymbolicInput::solution() const {
  DataValue result = input;
  // A container's length comes after its elements, which it may cut off.
  for (const auto &[key, unknown] : reverse(variables)) {
    uint64_t value = values.valueOf(unknown.term);
    if (value == unknown.start)
      continue;
    DataValue &part = result.editAt(key.first);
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

} // namespace covpath::testgen
