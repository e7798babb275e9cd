// Says what `covpath generate` has done, and what each test is for.

#ifndef COVPATH_REPORT_GENERATIONREPORT_H
#define COVPATH_REPORT_GENERATIONREPORT_H

#include "generate/Generator.h"

namespace covpath::report {

struct Generation {
  const graph::Project &project;
  const criteria::Coverage &coverage;
  const generate::Selection &selection;
  llvm::ArrayRef<generate::Yield> yields; ///< One for each subject.
};

/// The tests of one subject, each with a comment.
testfile::Table tableOf(const Generation &generation, size_t subject);

void writeGeneration(llvm::raw_ostream &out, const Generation &generation);

void writeRenewal(llvm::raw_ostream &out, const graph::Project &project,
                  const generate::Renewal &renewal);

} // namespace covpath::report

#endif
