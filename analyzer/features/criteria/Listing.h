// Lists the requirements that a criterion asks of one function.

#pragma once

#include "criteria/Matcher.h"

namespace covpath::criteria {

struct Listing {
  enum Fault : uint8_t { None, TooComplex, NoVariables, NoFormulas };

  Fault fault = None;
  std::vector<Requirement> requirements; ///< Each is open or excluded.
  Matcher matcher;
  std::vector<std::string> untracked; ///< As in `FunctionCoverage`.
};

Listing listRequirements(const store::Data &data, const graph::Project &project,
                         FunctionId id, const Criterion &criterion);

} // namespace covpath::criteria
