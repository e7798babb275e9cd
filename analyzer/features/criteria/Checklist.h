// Lists the requirements of a project, and recognises them in traces.

#pragma once

#include "criteria/Listing.h"
#include "store/Events.h"

namespace covpath::criteria {

/// Several threads may use it at once.
class Checklist {
public:
  /// Adds the functions and requirements of `coverage.criterion` to `coverage`,
  /// each open or excluded.
  Checklist(const store::Data &data, const graph::Project &project,
            Coverage &coverage);

  /// What one event of a selected function covers by itself. Some may repeat.
  SmallVector<RequirementId, 4> inEvent(graph::CopyId copy,
                                        const format::Event &event) const;

  /// Adds what the calls cover, as far as their order was kept.
  store::OrderedRead replay(const store::Recording &recording,
                            std::vector<RequirementId> &covered) const;

private:
  class Listener;

  void add(FunctionId id, Listing listing, Coverage &target);

  const store::Data &data;
  const graph::Project &project;
  const Coverage &coverage;
  IdVector<FunctionId, Matcher> matchers;
};

} // namespace covpath::criteria
