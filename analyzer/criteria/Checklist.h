// Lists the requirements of a project, and recognises them in traces.

#ifndef COVPATH_CRITERIA_CHECKLIST_H
#define COVPATH_CRITERIA_CHECKLIST_H

#include "criteria/Coverage.h"
#include "criteria/PathMatcher.h"
#include "store/Events.h"

namespace covpath::criteria {

/// Several threads may use it at once.
class Checklist {
public:
  /// Adds the functions and requirements of `coverage.criterion` to `coverage`,
  /// each open or excluded.
  Checklist(const store::Data &data, const graph::Project &project,
            Coverage &coverage);

  /// What one step of a selected function covers by itself. Some may repeat.
  llvm::SmallVector<RequirementId, 4> inStep(graph::CopyId copy,
                                             const format::Event &step) const;

  /// Adds what the calls cover, as far as their order was kept.
  store::OrderedRead replay(const store::Recording &recording,
                            std::vector<RequirementId> &covered) const;

private:
  class Listener;
  struct Listing;

  Listing list(graph::FunctionId id) const;
  void listPairs(const graph::Function &function, Listing &listing) const;
  void addPaths(const graph::Function &function, std::vector<Path> paths,
                Listing &listing) const;
  void add(graph::FunctionId id, Listing listing, Coverage &target);
  std::optional<RequirementId> pairOf(graph::CopyId copy,
                                      const Reach &reach) const;

  const store::Data &data;
  const graph::Project &project;
  const Coverage &coverage;
  /// Null where the paths are short enough to look up, or are none.
  IdVector<graph::FunctionId, std::unique_ptr<PathMatcher>> matchers;
  /// For each function of each map, with the ids of requirements for indices.
  IdVector<store::MapId, std::vector<PairIndex>> pairs;
};

} // namespace covpath::criteria

#endif
