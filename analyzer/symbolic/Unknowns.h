// The variables that stand for the parts of an input.

#ifndef COVPATH_SYMBOLIC_UNKNOWNS_H
#define COVPATH_SYMBOLIC_UNKNOWNS_H

#include "logic/Assignment.h"
#include "signature/DataValue.h"

#include <map>

namespace covpath::symbolic {

using logic::Term;

/// A condition that a solution should meet if it can. The lowest rank is the
/// first to be given up.
struct Wish {
  enum Rank : uint8_t { Tiny, Small, Pinned, Usual };
  Term condition;
  Rank rank;
};

/// Each is made when it is first asked for, with the value that it has in the
/// input.
class Unknowns {
public:
  Unknowns(const signature::DataType &arguments, signature::DataValue input,
           logic::Terms &terms, logic::Assignment &values)
      : arguments(arguments), input(std::move(input)), terms(terms),
        values(values) {}

  Term scalar(const signature::ValuePath &path);
  /// Of 64 bits. Not for a C string.
  Term length(const signature::ValuePath &path);
  Term isNull(const signature::ValuePath &path);

  /// What holds of every input.
  llvm::ArrayRef<Term> domain() const { return limits; }
  /// Those that the input meets.
  llvm::ArrayRef<Wish> wishes() const { return wished; }

  /// Gives the variables the input's values again.
  void reset();
  /// The input that their values now stand for.
  signature::DataValue solution() const;

  const signature::DataType &arguments;
  const signature::DataValue input;

private:
  enum class Role : uint8_t { Scalar, Length, Null };
  struct Unknown {
    Term term;
    uint64_t start;
  };

  const signature::DataType &typeAt(const signature::ValuePath &path) const;
  void addWishes(const signature::DataType &type, Term term);
  void wish(Term condition, Wish::Rank rank);
  Term isWithin(Term term, int64_t low, int64_t high);
  Term add(const signature::ValuePath &path, Role role, unsigned width,
           uint64_t value);

  logic::Terms &terms;
  logic::Assignment &values;
  std::map<std::pair<signature::ValuePath, Role>, Unknown> unknowns;
  std::vector<Term> limits;
  std::vector<Wish> wished;
};

} // namespace covpath::symbolic

#endif
