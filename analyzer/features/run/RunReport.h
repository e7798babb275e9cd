// The text of `covpath run`.

#pragma once

#include "run/Verdict.h"

#include <map>

namespace covpath::run {

/// "timed out".
std::string outcomeText(format::TestOutcome outcome);
/// "failed: name (exit code 1)".
std::string failureText(const Result &result);
/// The end of what a test printed, indented. If it has an answer, its input and
/// the lines round the first difference.
void writeOutputTail(raw_ostream &out, const Result &result);

class Tally {
public:
  void add(format::TestOutcome outcome);
  /// "8 tests: 7 passed, 1 timed out".
  std::string text(StringRef noun) const;

  size_t total = 0, failed = 0;

private:
  std::map<format::TestOutcome, size_t> counts;
};

} // namespace covpath::run
