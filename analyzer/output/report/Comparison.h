// Shows the coverage of two data folders side by side.

#pragma once

#include "coverage/Coverage.h"

namespace covpath::report {

struct Comparison {
  const graph::Project &project;
  std::array<std::string, 2> folders;
  /// For each criterion, both sides' measures of the one project.
  std::vector<std::array<Measured, 2>> criteria;
};

void writeComparisonText(raw_ostream &out, const Comparison &comparison,
                         bool showsAll);
void writeComparisonJson(raw_ostream &out, const Comparison &comparison);

} // namespace covpath::report
