// Writes a file of tests: a table for each function that can have one, and
// sequences of public calls for what those leave open.

#pragma once

#include "testgen/sequences/Generator.h"

namespace covpath::testgen {

struct Generation {
  const graph::Project &project;
  const Coverage &coverage;
  const Subjects &subjects;
  std::vector<SubjectResult> results; ///< One for each chosen subject.
  std::string text;                   ///< Of the file, which builds and passes.
  std::optional<sequences::Result> sequences;
  /// Of all requirements, those that are covered without the file and with it.
  llvm::BitVector before, after;
  bool wasInterrupted = false;
  /// Of what was open before. None if no model was asked.
  std::optional<ModelTally> tally;

  size_t testCount() const;
};

struct Callbacks {
  /// Marks those of some requirements that are infeasible.
  function_ref<void(const llvm::BitVector &)> prove;
  /// What the callers of each function can pass.
  function_ref<std::vector<ir::ArgumentBounds>(ArrayRef<graph::CopyId>)>
      boundArguments;
  /// Those that the recorded tests have not killed, if the build has mutants.
  function_ref<Expected<std::vector<mutants::Mutant>>()> livingMutants;
  function_ref<void(StringRef)> showProgress;
  /// Whether the user has asked to stop, and to have what is found so far.
  function_ref<bool()> isInterrupted;
};

/// What only the tests of `replaced` cover counts as open. It may be null.
Expected<Generation> generate(Pipeline &pipeline, const suite::Tests &tests,
                              const Coverage &coverage, const Editor *replaced,
                              const Callbacks &callbacks);

} // namespace covpath::testgen
