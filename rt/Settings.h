// What a process records and where: its variables, names and ancestors.

#pragma once

#include "Text.h"
#include "format/Trace.h"

namespace covpath::rt {

/// Linux allows no longer variable.
using TestName = Text<size_t{128} * 1024>;

struct Settings {
  bool fullOrder;
  uint64_t run;
  Text<PATH_MAX> testFunctions, testCallers;
  std::array<uint64_t, format::lineageSize> lineage;
  Text<NAME_MAX> program;
  Path folder; ///< Absolute.
  TestName test;
  format::CaseKind caseKind;
  format::CaseEnding lastEnding;
  TestName testCase;

  bool hasFunctionCases() const {
    return testFunctions.size() + testCallers.size() != 0;
  }
};

/// Returns false if this process is not to be recorded.
bool readSettings(Settings &settings);

/// Prints "covpath: warning: " and the parts as one line.
void warn(const char *first, const char *second = "", const char *third = "",
          int error = 0);

} // namespace covpath::rt
