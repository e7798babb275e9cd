// Writes a sequence as the statements that a person would have written.

#pragma once

#include "testgen/emit/Expectations.h"
#include "testgen/sequences/data/Sequence.h"

#include <map>

namespace covpath::testgen::sequences {

/// Each check has a line of its own.
Lines statementsOf(const Interface &interface, const Sequence &calls,
                   ArrayRef<Check> checks);

/// `isExact` gives it the very type, as an overloaded function needs.
std::string numberLiteral(const Type &type, uint64_t bits, bool isCxx,
                          bool isExact);

/// Gives each variable of one test a name for its role.
class VariableNames {
public:
  VariableNames(const Interface &interface, const Sequence &calls)
      : interface(interface), calls(calls) {}

  const std::string &operator[](Variable variable);

private:
  std::string roleOf(Variable variable) const;
  bool isReserved(const std::string &name) const;

  const Interface &interface;
  const Sequence &calls;
  std::map<Variable, std::string> names;
};

} // namespace covpath::testgen::sequences
