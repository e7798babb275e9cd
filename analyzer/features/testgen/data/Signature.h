// What a function takes and returns, and how to call it.

#pragma once

#include "ir/Arguments.h"
#include "testgen/data/DataType.h"
#include "testgen/data/Shape.h"

namespace covpath::testgen {

/// The harness lays the arguments out like the fields of a struct.
struct Parameter : Field {
  Shape shape;
  Basis basis = Basis::None;
};

/// Where an argument of the IR comes from.
struct Passing {
  enum Kind : uint8_t { Loaded, Address, Result };

  Kind kind;
  uint64_t offset = 0; ///< Among the arguments.
  unsigned parameter = 0;
};

struct Signature {
  std::string name; ///< With its namespaces and template arguments.
  std::vector<Parameter> parameters;
  DataType result;
  uint64_t argumentBytes = 0;
  bool isCxx = false, hasCLinkage = true;
  /// A prototype does not reach it: it is static or inline, a template or a
  /// member.
  bool isLocal = false;
  std::vector<Passing> passing;
  ir::ArgumentBounds bounds; ///< Of what its callers pass.

  std::optional<unsigned> indexOf(StringRef name) const {
    auto found = std::ranges::find(parameters, name, &Parameter::name);
    return found == parameters.end()
               ? std::nullopt
               : std::optional(found - parameters.begin());
  }
  /// Whether a parameter or the result holds such a type.
  bool holds(DataType::Predicate isSuch) const {
    return llvm::any_of(
               parameters,
               [&](const Parameter &one) { return one.type.holds(isSuch); }) ||
           result.holds(isSuch);
  }
};

} // namespace covpath::testgen
