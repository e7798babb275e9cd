// Answers a query, by all means in turn from the cheapest: the graph, the
// recorded traces, a short search, proofs, and a longer search.

#pragma once

#include "query/Answer.h"

namespace covpath::query {

/// The generator and the prover, which this library cannot name.
struct Engines {
  /// Fails with why the function cannot be run. If it is empty, nothing is run.
  std::function<Expected<scenario::Finder *>(FunctionId)> finderFor;
  scenario::Prover prove; ///< It may be empty.
  /// The edges that no call from the rest of the program can take.
  std::function<Arcs(FunctionId)> infeasibleArcs;
};

struct Effort {
  double seconds; ///< Without the building of a harness.
  function_ref<bool()> isCancelled;
  /// It is told of each step forward, and of what comes next.
  function_ref<void(const Answer &, StringRef)> onProgress;
};

/// What the graph alone says.
Answer firstAnswer(const graph::Project &project, Query query);

void resolve(const Subject &subject, const Engines &engines,
             const Effort &effort, Answer &answer);

/// For the answer that was resolved last. It adds a note if they leave a
/// possible edge out.
Expected<scenario::Finder::Tests>
writeTests(const Subject &subject, const Engines &engines, const Effort &effort,
           const std::optional<Criterion> &criterion, Answer &answer);

} // namespace covpath::query
