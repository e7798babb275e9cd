// What a report is made from.

#pragma once

#include "coverage/Coverage.h"
#include "mutants/Mutants.h"

namespace covpath::report {

struct Results {
  const graph::Project &project;
  const suite::Tests &tests;
  const Coverage &coverage;
  const mutants::Analysis *mutation = nullptr; ///< If there has been one.
};

enum class Detail : uint8_t {
  Brief,   ///< A big project gets only its worst parts.
  AllOpen, ///< Every function and open requirement.
  All      ///< Every test as well.
};

/// Colour is used if `out` has it enabled.
void writeText(raw_ostream &out, const Results &results, Detail detail);

/// A summary that fits into a comment on a pull request, unless it shows all.
void writeMarkdown(raw_ostream &out, const Results &results, Detail detail);

/// Likewise for a mutation analysis alone.
void writeMutantsMarkdown(raw_ostream &out, const graph::Project &project,
                          const mutants::Analysis &analysis, Detail detail);

void writeJson(raw_ostream &out, const Results &results);

/// The number of entries that `writeInfeasible` lists.
size_t countInfeasible(const Results &results);
/// Dead code, and then the infeasible requirements that lie outside it.
void writeInfeasible(raw_ostream &out, const Results &results);

} // namespace covpath::report
