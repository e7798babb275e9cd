// Searches for each subject's tests, and selects among them, in a worker of its
// own.

#pragma once

#include "testgen/execute/Builder.h"
#include "testgen/search/Search.h"

namespace covpath::testgen {

/// What became of one subject.
struct SubjectResult {
  std::vector<TestCase> tests;
  std::vector<Finding> findings;
  StopReason stop = StopReason::Settled;
  std::string crash; ///< Its cause, if the search has crashed.
  /// The requirements that are covered.
  llvm::BitVector before, after;
  ModelTally tally;
  Notes notes;         ///< Of trouble with the model.
  std::string refusal; ///< Why its tests were withdrawn, if they were.
};

struct Effort {
  double seconds; ///< For each function.
  uint64_t seed;
  size_t parallel;
  /// For the whole command, if it has one.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  double totalSeconds = 0; ///< From its start to `deadline`.
};

/// A `Consult`, which also takes the subject's index and a place for notes. It
/// runs in the worker.
using ConsultFor = function_ref<llvm::json::Array(
    size_t, Notes &, const llvm::BitVector *, ArrayRef<TestCase>)>;

/// Each list has an element for each subject, of which `results` says what was
/// covered before, and has any tests to start from. It fits the subjects'
/// shapes, and leaves the answers unset. `onProgress` takes how many subjects
/// are done, and says whether to go on.
void runSearches(const graph::Project &project, const Programs &programs,
                 MutableArrayRef<Subject> subjects, ArrayRef<Tracker> trackers,
                 const Effort &effort, ConsultFor consult,
                 function_ref<bool(size_t)> onProgress,
                 MutableArrayRef<SubjectResult> results);

} // namespace covpath::testgen
