// The variables that stand for the parts of an input.

#pragma once

#include "logic/Assignment.h"
#include "testgen/data/DataValue.h"

#include <map>

namespace covpath::testgen {

using logic::Term;

/// A condition that a solution should meet if it can. The lowest rank is the
/// first to be given up.
struct Preference {
  enum Rank : uint8_t { Tiny, Small, Pinned, Usual };
  Term condition;
  Rank rank;
};

/// Each is made when it is first asked for, with the value that it has in the
/// input.
class SymbolicInput {
public:
  SymbolicInput(const Slot &arguments, DataValue input, logic::Terms &terms,
                logic::Assignment &values)
      : arguments(arguments), input(std::move(input)), terms(terms),
        values(values) {}

  Term scalar(const ValuePath &path);
  /// Of 64 bits. Not for a C string.
  Term length(const ValuePath &path);
  Term isNull(const ValuePath &path);

  /// What holds of every input.
  ArrayRef<Term> domain() const { return limits; }
  /// Those that the input meets.
  ArrayRef<Preference> preferences() const { return preferred; }

  /// Gives the variables the input's values again.
  void reset();
  /// The input that their values now stand for.
  DataValue solution() const;

  const Slot arguments;
  const DataValue input;

private:
  enum class Role : uint8_t { Scalar, Length, Null };
  struct Variable {
    Term term;
    uint64_t start;
  };

  Slot typeAt(const ValuePath &path) const;
  void addPreferences(const Slot &type, Term term);
  void prefer(Term condition, Preference::Rank rank);
  Term isWithin(Term term, int64_t low, int64_t high);
  Term add(const ValuePath &path, Role role, unsigned width, uint64_t value);

  logic::Terms &terms;
  logic::Assignment &values;
  std::map<std::pair<ValuePath, Role>, Variable> variables;
  std::vector<Term> limits;
  std::vector<Preference> preferred;
};

} // namespace covpath::testgen
