// The options that choose which data a command reads, and the reading of it.

#ifndef COVPATH_TOOLS_INPUTS_H
#define COVPATH_TOOLS_INPUTS_H

#include "Command.h"
#include "criteria/Coverage.h"

namespace covpath::tool {

struct InputOptions {
  std::vector<std::string> folders, binaries, tests;
  graph::Selection selection;

  void addTo(po::options_description &options);
};

struct Inputs {
  /// The other members point into it.
  std::unique_ptr<store::Data> data;
  graph::Project project;
  suite::Tests tests;
};

/// Says which folders it reads. Finding no data is an error.
llvm::Expected<Inputs> readInputs(const InputOptions &options);

/// Measures coverage, and says what is damaged, lost or stale.
criteria::Coverage measureAndNote(Inputs &inputs,
                                  const criteria::Criterion &criterion);

/// Fails if a test is stale. `what` names the thing that cannot go on.
llvm::Error refuseStale(const criteria::Coverage &coverage,
                        llvm::StringRef what);

} // namespace covpath::tool

#endif
