// Decides how a test ended.

#ifndef COVPATH_RUN_VERDICT_H
#define COVPATH_RUN_VERDICT_H

#include "run/Processes.h"

namespace covpath::run {

struct Result {
  format::Run run;
  std::string cause;  ///< Why it did not pass.
  std::string output; ///< What it printed.
};

/// Fills in all but the run's id, suite and job. `report` is what a framework
/// wrote for the case.
void judge(Result &result, const Ending &ending, llvm::StringRef output,
           llvm::StringRef report);

/// Whether one of CMake's regular expressions matches a part of `text`.
bool matchesCMakePattern(llvm::StringRef pattern, llvm::StringRef text);

} // namespace covpath::run

#endif
