// Writes SARIF 2.1.0, which code review and editors show beside the source.

#pragma once

#include "report/Results.h"

namespace covpath::report {

struct Alert {
  enum Rule : uint8_t { Open, Justification, Survivor, Finding };

  Rule rule;
  std::string file; ///< As reports show it. It may be empty.
  uint32_t line;    ///< Or 0.
  std::string text;
};

/// The open items, and the justifications that do not hold.
std::vector<Alert> alertsOn(const Results &results);
/// The mutants that survived.
std::vector<Alert> alertsOn(const graph::Project &project,
                            const mutants::Analysis &analysis);

void writeSarif(raw_ostream &out, const graph::Project &project,
                ArrayRef<Alert> alerts, ArrayRef<std::string> caveats);

} // namespace covpath::report
