// What the commands that deal with mutants share.

#pragma once

#include "Inputs.h"
#include "Progress.h"
#include "mutate/Session.h"

namespace covpath::tool {

/// An analysis that runs tests while the user watches.
class Mutating {
public:
  static void addOptions(po::options_description &options, bool &comparesOutput,
                         bool &isFresh);

  /// The value of --jobs for trials. They are so short that a core would often
  /// wait for covpath to start the next, so by default there is one to spare.
  static Expected<size_t> parseJobs(StringRef given);

  /// Finds out which mutants the tests kill.
  Error start(const Inputs &inputs, mutate::Settings settings);
  /// Takes the result of a step, and says what is kept if it was interrupted.
  Error settle(Error result);

  std::unique_ptr<mutate::Session> session;

private:
  Progress progress;
};

/// The results that the data folders hold; nothing if they hold none.
Expected<std::optional<mutants::Analysis>> storedAnalysis(const Inputs &inputs,
                                                          bool isNarrowed);

/// Shows progress. Returns the false proofs that an audit finds.
std::vector<mutants::Mutant> proveAndNote(const Inputs &inputs,
                                          prove::Settings settings,
                                          mutants::Analysis &analysis);

} // namespace covpath::tool
