// Groups the open requirements by the one thing that a test must do first.

#pragma once

#include "report/Results.h"
#include "report/Sentences.h"

namespace covpath::report {

/// A missed branch with all that lies behind it, a missing vector, a function
/// that no test calls, or a requirement by itself.
struct OpenItem {
  FunctionId function{};
  Sentence sentence;
  std::vector<RequirementId> requirements; ///< The open ones that wait for it.
  /// The shortest test that gets to where it would have to go another way.
  std::optional<TestId> nearest;
  format::Need need = format::Need::Nothing;
  bool mayHaveRun = false; ///< As in `FunctionCoverage`.
};

/// The most useful comes first: what needs no failing call, and opens the way
/// to most.
std::vector<OpenItem> listOpenItems(const Results &results);

/// "in parse: 12 requirements; nearest test: empty_input".
std::string remarkOn(const Results &results, const OpenItem &item);

} // namespace covpath::report
