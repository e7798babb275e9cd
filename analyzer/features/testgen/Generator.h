// Writes a file of tests, by taking the subjects through all the stages.

#pragma once

#include "testgen/Pipeline.h"

namespace covpath::testgen {

struct Generation {
  const graph::Project &project;
  const Coverage &coverage;
  const Subjects &subjects;
  std::vector<SubjectResult> results; ///< One for each chosen subject.
  std::string text;                   ///< Of the file, which builds and passes.
};

struct Callbacks {
  /// Marks the requirements that are infeasible. It is called only once it is
  /// clear that some function can get tests.
  function_ref<void()> prove;
  function_ref<void(StringRef)> showProgress;
};

/// What only the tests of `replaced` cover counts as open. It may be null.
Expected<Generation> generate(Pipeline &pipeline, const Coverage &coverage,
                              const Editor *replaced,
                              const Callbacks &callbacks);

} // namespace covpath::testgen
