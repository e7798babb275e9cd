// Writes tests for a whole program, by taking it through all the stages.

#pragma once

#include "testgen/Generator.h"
#include "testgen/programs/data/Limits.h"
#include "testgen/programs/search/Explorer.h"

namespace covpath::testgen::programs {

struct Request {
  Texts command;        ///< The program, and the arguments that every run gets.
  std::string examples; ///< A folder; or empty.
  Texts validator, rivals;
  Texts limits, alphabets; ///< As `overrule` takes them.
  bool takesAnyInput = false;
  std::optional<size_t> maxTests;
};

struct Result {
  const graph::Project &project;
  const Coverage &coverage;
  std::vector<Specimen> tests;
  Texts names; ///< Of their files, once they are written.
  /// Of all requirements, those that the examples cover, and those that all
  /// tests do.
  llvm::BitVector before, after;
  std::vector<Limit> limits; ///< None if the program takes any input.
  bool takesAnyInput = false;
  std::vector<Fault> faults;
  size_t mutants = 0, killed = 0;
  /// Each of `--against`, with whether a test shows it to differ.
  std::vector<std::pair<std::string, bool>> rivals;
  std::optional<ModelTally> tally;
  Texts caveats;
};

/// It has no tests if it has found no legal input. It writes no file.
Expected<Result> generate(Pipeline &pipeline, const Coverage &coverage,
                          const Request &request, const Callbacks &callbacks);

void writeSummary(raw_ostream &out, const Result &result);
void writeSummaryJson(raw_ostream &out, const Result &result);
/// Only its findings.
void writeSummarySarif(raw_ostream &out, const Result &result);

} // namespace covpath::testgen::programs
