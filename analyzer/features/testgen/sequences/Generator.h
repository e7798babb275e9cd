// Writes tests that are sequences of a library's public calls, by taking the
// library through all the stages.

#pragma once

#include "testgen/Pipeline.h"
#include "testgen/sequences/PublicHeaders.h"
#include "testgen/sequences/emit/Descriptions.h"
#include "testgen/sequences/search/Advice.h"
#include "testgen/sequences/search/Search.h"

namespace covpath::testgen::sequences {

struct Task {
  Pipeline &pipeline;
  const Coverage &coverage;
  const PublicHeaders &headers;
  /// Of all requirements, those that need no sequence.
  llvm::BitVector covered;
  std::vector<mutants::Mutant> mutants; ///< Those that are still to be killed.
  /// What else the file holds.
  ArrayRef<SubjectTable> tables;
  Recipe recipe;
  function_ref<void(StringRef)> showProgress;
  /// Whether the user has asked to stop.
  function_ref<bool()> isInterrupted;
};

struct Result {
  Interface interface;
  std::vector<NamedTest> tests;
  std::vector<Fault> faults;
  std::string text; ///< Of the whole file. It is empty if there is no test.
  /// The public functions that the patterns name, and those that a test calls.
  llvm::BitVector named, called;
  size_t mutants = 0, killed = 0;
  ModelTally tally;
  std::vector<Call> modelCalls;
  bool wasGaining = false; ///< When the search had to end.

  std::vector<Test> scenarios() const;
};

Expected<Result> generateSequences(const Task &task);

/// Its first step, which reads the interface and builds the harness.
Error prepareLibrary(Pipeline &pipeline, const PublicHeaders &headers,
                     ArrayRef<mutants::Mutant> mutants, Library &library,
                     Vocabulary &vocabulary);
/// Its last step, which gives the file's text. It drops the tests that fail
/// there.
Expected<std::string>
writeSequences(Pipeline &pipeline, const PublicHeaders &headers,
               const Library &library, ArrayRef<SubjectTable> tables,
               const Recipe &recipe, std::vector<NamedTest> &tests);

} // namespace covpath::testgen::sequences
