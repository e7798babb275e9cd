// Looks for calls on which a merge loses what one of its sides does.

#pragma once

#include "testgen/Pipeline.h"
#include "versions/Meeting.h"

namespace covpath::testgen::merges {

struct Task {
  const versions::Versions &versions;
  const versions::Meeting &meeting;
  /// The headers and the path of the tests are as in the user's work tree.
  Options options;
  std::string top; ///< Of that work tree.
  /// Otherwise it makes tests for coverage alone, and compares those.
  bool isDirected = true;
  function_ref<void(StringRef)> showProgress;
};

/// It writes tests if the options have a path.
Expected<versions::MergeResult> checkMerge(const Task &task, Notes &notes);

} // namespace covpath::testgen::merges
