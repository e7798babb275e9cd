// Lists what was proved infeasible, and why.

#ifndef COVPATH_REPORT_PROOFREPORT_H
#define COVPATH_REPORT_PROOFREPORT_H

#include "prove/Prover.h"
#include "report/Results.h"

namespace covpath::report {

/// The number of entries that `writeInfeasible` lists.
size_t countInfeasible(const Results &results);
/// Dead code, and then the infeasible requirements that lie outside it.
void writeInfeasible(llvm::raw_ostream &out, const Results &results);

/// Nothing if there was no audit.
using Audit = std::optional<std::vector<prove::FalseProof>>;

void writeProofText(llvm::raw_ostream &out, const Results &results,
                    const Audit &audit);
void writeProofJson(llvm::raw_ostream &out, const Results &results,
                    const Audit &audit);

} // namespace covpath::report

#endif
