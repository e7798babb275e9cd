// Shows the coverage of two data folders side by side.

#pragma once

#include "coverage/Coverage.h"

namespace covpath::report {

struct Comparison {
  struct Side : Measured {
    /// Where the folders hold two versions of the source: what each requirement
    /// is in the other, if that has it.
    IdVector<RequirementId, std::optional<RequirementId>> counterparts;
  };

  std::array<const graph::Project *, 2> projects;
  std::array<std::string, 2> folders;
  std::vector<std::array<Side, 2>> criteria;

  bool hasTwoVersions() const { return projects[0] != projects[1]; }
};

void writeComparisonText(raw_ostream &out, const Comparison &comparison,
                         bool showsAll);
void writeComparisonJson(raw_ostream &out, const Comparison &comparison);

} // namespace covpath::report
