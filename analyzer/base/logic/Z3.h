// The one place that calls Z3.

#pragma once

#include "logic/Terms.h"
#include "support/DebugLog.h"

#include <memory>

namespace z3 {
class context; // NOLINT(readability-identifier-naming)
} // namespace z3

namespace covpath::logic {

enum class Truth : uint8_t { Satisfiable, Unsatisfiable, Unknown };

class Z3 {
public:
  struct Limits {
    /// Terms beyond this many, farthest first, count as free variables.
    size_t terms;
    /// In Z3's own units, which do not depend on the clock.
    unsigned resources;
    bool takesFloats = true; ///< Otherwise it gives up on a query with any.
  };
  struct Answer {
    Truth truth = Truth::Unknown;
    std::vector<std::pair<Term, uint64_t>> values; ///< If it is satisfiable.
  };

  Z3();
  ~Z3();

  Answer check(const Terms &terms, ArrayRef<Term> conjuncts, Limits limits);

  /// The same query as a script of SMT-LIB, for any solver to check.
  static std::string toSmtLib(const Terms &terms, ArrayRef<Term> conjuncts,
                              Truth status);

  /// Where `Solver` writes each query that it decides, if debugging.
  DebugLog log;

  uint64_t calls() const { return callCount; }
  uint64_t resourcesUsed() const { return resources; }

private:
  std::unique_ptr<z3::context> context;
  uint64_t callCount = 0, resources = 0, lastCount = 0;
};

} // namespace covpath::logic
