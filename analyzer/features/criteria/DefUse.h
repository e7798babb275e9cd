// The def-use pairs of a function of the source, over all of its copies.

#pragma once

#include "criteria/DataFlow.h"
#include "criteria/Requirements.h"
#include "graph/Project.h"

namespace covpath::criteria {

/// For one copy, each reach with the index of its pair, sorted.
using PairIndex = std::vector<std::pair<Reach, uint32_t>>;

struct DefUses {
  std::vector<DefUse> pairs;
  std::vector<PairIndex> byCopy;      ///< In the order of `Function::copies`.
  std::vector<std::string> untracked; ///< Names of variables, sorted.
};

/// Copies share a pair that has the same places. Fails if one of them has more
/// than `most`.
std::optional<DefUses> listDefUses(const store::Data &data,
                                   const graph::Project &project,
                                   const graph::Function &function,
                                   size_t most);

} // namespace covpath::criteria
