// Sets of tests, as the pages take them. Many lines and requirements have the
// same tests, so each piece of data holds a set only once.

#pragma once

#include "report/LineView.h"

#include "llvm/Support/JSON.h"

namespace covpath::html {

/// Writes the lengths of the runs of absent and of present tests, in turn.
void writeTestRuns(llvm::json::OStream &json, const IdList<TestId> &tests);

class TestSets {
public:
  /// Of their union.
  size_t indexOf(ArrayRef<const IdList<TestId> *> lists);
  /// As the field `testSets`.
  void write(llvm::json::OStream &json) const;

private:
  std::map<IdList<TestId>, size_t> indices;
};

/// The name of its status, or "partial".
StringRef stateOf(const report::LineFacts &line);

} // namespace covpath::html
