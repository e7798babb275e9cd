// What is known of a path query: the projection onto the graph of all calls
// that satisfy it.

#pragma once

#include "coverage/Coverage.h"
#include "scenario/Engines.h"

namespace covpath::query {

using scenario::Arc, scenario::Arcs, scenario::Query, scenario::Witness;

enum class Standing : uint8_t { Possible, Impossible, Unknown };

inline StringRef nameOf(Standing standing) {
  return std::array{"possible", "impossible",
                    "unknown"}[static_cast<size_t>(standing)];
}

/// The data that queries are about.
struct Subject {
  const store::Data &data;
  const graph::Project &project;
  const suite::Tests &tests;
  const Coverage &edges; ///< Under the criterion `edge`.
};

/// What the recorded traces say.
struct Recorded {
  std::vector<TestId> tests; ///< Those that have passed, and satisfy the query.
  /// Those that may, each with why that is not known.
  std::vector<std::pair<TestId, std::string>> unchecked;
  /// Enough of their calls to take all edges that any takes.
  std::vector<std::pair<TestId, Witness>> calls;
};

/// Why a query is impossible.
struct Conflict {
  std::vector<size_t> points; ///< As few as are found to conflict.
  bool isExplained = false;   ///< Otherwise the rest is still unset.
  bool needsOrder = false;
  bool isInGraph = false; ///< No path does it, whatever the values.
  std::vector<uint32_t>
      lines; ///< Or else the lines of the function that rule it out.
};

struct Answer {
  Query query;
  Arcs impossible;
  std::optional<Conflict> conflict;
  Recorded recorded;
  std::vector<Witness> witnesses;
  /// The function is run through the public interface, and proofs may rest on
  /// its callers.
  bool isIndirect = false;
  Notes notes;

  Standing verdict() const;
  /// Of each edge of the function.
  std::map<Arc, Standing> projection(const graph::Project &project) const;
};

} // namespace covpath::query
