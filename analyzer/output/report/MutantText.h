// Words a mutation analysis, for all formats.

#pragma once

#include "graph/Project.h"
#include "mutants/Mutants.h"

namespace covpath::report {

/// 16 hex digits.
std::string idText(const mutants::Mutant &mutant);

/// "file:line: `i < n` became `i <= n`".
std::string mutantText(const graph::Project &project,
                       const mutants::Mutant &mutant);

/// The line on which the mutant starts, without its indent.
StringRef sourceLineOf(const graph::Project &project,
                       const mutants::Mutant &mutant);

/// "66.6%", or "-" if nothing counts.
std::string scoreText(const mutants::MutantTotals &totals);

/// "mutation score: 75.0% (3 killed, 1 survived) from 2 tests", in three parts
/// of which the second is the percentage.
std::array<std::string, 3> summaryText(const mutants::Analysis &analysis);

/// What every output must say about the figures.
Notes caveatsOf(const mutants::Analysis &analysis);

} // namespace covpath::report
