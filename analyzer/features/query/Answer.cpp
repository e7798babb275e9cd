// What is known of a path query.

#include "query/Answer.h"

namespace covpath::query {

Standing Answer::verdict() const {
  if (!witnesses.empty() || !recorded.tests.empty())
    return Standing::Possible;
  return conflict ? Standing::Impossible : Standing::Unknown;
}

std::map<Arc, Standing>
Answer::projection(const graph::Project &project) const {
  std::map<Arc, Standing> all;
  for (Arc arc : scenario::arcsOf(project.functions[query.function]))
    all[arc] = impossible.contains(arc) || verdict() == Standing::Impossible
                   ? Standing::Impossible
                   : Standing::Unknown;
  for (const Witness &witness : llvm::concat<const Witness>(
           witnesses, llvm::make_second_range(recorded.calls)))
    for (Arc arc : witness.arcs)
      all[arc] = Standing::Possible;
  return all;
}

} // namespace covpath::query
