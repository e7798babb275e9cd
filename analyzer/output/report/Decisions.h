// Shows the decisions of MC/DC, each with its table of vectors.

#pragma once

#include "report/Results.h"

#include "llvm/Support/JSON.h"

namespace covpath::report {

/// The vectors of each of a function's decisions, in source order. None unless
/// the criterion is about decisions.
std::vector<ArrayRef<Requirement>> decisionsIn(const Coverage &coverage,
                                               FunctionId id);

/// The rows of a decision's table. Beyond `most`, only the vectors that have
/// run or that an open condition lacks.
std::vector<const Requirement *> rowsOf(const Coverage &coverage, FunctionId id,
                                        ArrayRef<Requirement> vectors,
                                        size_t most = 1024);

/// The tables of the decisions with several conditions. In brief, only of those
/// with an open requirement, and only if they are few.
void writeDecisionTables(raw_ostream &out, const Results &results,
                         Detail detail);

/// The field `decisions` of a function in the JSON report.
void writeDecisions(llvm::json::OStream &json, const Results &results,
                    FunctionId id);

} // namespace covpath::report
