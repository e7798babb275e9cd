// What `covpath query` and `covpath serve` share.

#pragma once

#include "Criteria.h"
#include "Harnessing.h"
#include "Inputs.h"
#include "query/Resolver.h"
#include "testgen/queries/Finders.h"

namespace covpath::tool {

class Querying {
public:
  /// `budget` is the default, in seconds.
  void addTo(po::options_description &all, const char *budget);
  /// `testsPath` names the file of tests, if only for its language. `edges`
  /// gets the proofs that a query needs, unless it `isInteractive`; then it
  /// must have them.
  Expected<query::Engines> start(const Inputs &inputs, Coverage &edges,
                                 const std::string &testsPath,
                                 bool isInteractive);
  /// The name of a file of tests in the language of the project.
  static std::string usualTestsName(const Inputs &inputs);

  InputOptions input;
  ProofOptions proofs;
  testgen::Options options;
  std::optional<testgen::queries::Finders> finders;
  Notes notes;
  double seconds = 0;
  bool runsNothing = false;

private:
  HarnessOptions harness;
  std::string budget;
};

} // namespace covpath::tool
