// Works out MC/DC from the vectors that tests have run or the prover has ruled
// out. Only vectors are ever recorded or proved.

#pragma once

#include "coverage/Coverage.h"

#include "llvm/ADT/BitVector.h"

namespace covpath {

/// The requirements that `criterion` makes of one function's vectors, all open.
std::vector<Requirement> listConditions(ArrayRef<Requirement> vectors,
                                        Criterion::Kind criterion);

/// `vectors` becomes its `Coverage::vectors`.
Coverage conditionsOf(Coverage vectors, const Criterion &criterion);

/// Brings the open requirements up to date, once the vectors have changed.
void settleConditions(Coverage &coverage);

/// All vectors of the decision that the function's requirement is a part of.
ArrayRef<Requirement> vectorsOf(const Coverage &coverage, FunctionId function,
                                const DecisionPart &part);

/// A bit for each vector that can help to cover a requirement that `isWanted`.
llvm::BitVector
helpfulVectors(const Coverage &coverage,
               function_ref<bool(const Requirement &)> isWanted);

/// A bit for each requirement that these vectors would cover.
llvm::BitVector conditionsCoveredBy(const Coverage &coverage,
                                    const llvm::BitVector &vectors);

/// No single run covers a requirement of unique-cause MC/DC. So a generator
/// takes these in its place. The vectors that would not help are excluded.
Coverage vectorsToAimAt(const Coverage &uniqueCause);

/// The function's totals under unique-cause MC/DC, if its `vectors` had the
/// statuses that `statusOf` gives.
Totals uniqueCauseTotals(ArrayRef<Requirement> vectors,
                         function_ref<Status(const Requirement &)> statusOf);

/// The tests that have run any of these vectors.
IdList<TestId> testsOf(ArrayRef<Requirement> vectors,
                       ArrayRef<uint32_t> numbers);

} // namespace covpath
