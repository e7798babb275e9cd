// Decides how a test ended.

#pragma once

#include "format/Run.h"
#include "process/Child.h"

namespace covpath::run {

struct Result {
  format::Run run;
  std::string cause;  ///< Why it did not pass.
  std::string output; ///< What it printed.
  std::string errors; ///< Its standard error, if that was kept apart.
  std::optional<process::Termination>
      termination; ///< None if it could not start.
};

/// Fills in all but the run's id, suite and job. `report` is what a framework
/// wrote for the case.
void judge(Result &result, const process::Termination &termination,
           StringRef output, StringRef report);

} // namespace covpath::run
