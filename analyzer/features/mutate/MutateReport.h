// Shows a mutation analysis to a person or to a program.

#pragma once

#include "report/Results.h"

namespace covpath::mutate {

void writeMutantsText(raw_ostream &out, const graph::Project &project,
                      const mutants::Analysis &analysis, report::Detail detail);

void writeMutantsJson(raw_ostream &out, const store::Data &data,
                      const graph::Project &project,
                      const mutants::Analysis &analysis);

/// In the schema of mutation-testing-elements, which is Stryker's viewer.
void writeStryker(raw_ostream &out, const graph::Project &project,
                  const mutants::Analysis &analysis);

} // namespace covpath::mutate
