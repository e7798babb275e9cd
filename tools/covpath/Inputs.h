// The options that choose which data a command reads, and the reading of it.

#pragma once

#include "Command.h"
#include "criteria/Measure.h"
#include "justify/Justifications.h"
#include "prove/Prover.h"

#include "llvm/ADT/BitVector.h"

namespace covpath::tool {

struct InputOptions {
  std::vector<std::string> folders, binaries, tests, justifications;
  graph::Selection selection;
  bool readsFolders = true; ///< Otherwise only the binaries are read.
  bool isQuiet = false;     ///< The user has seen the notes on this data.

  std::optional<std::string> revision; ///< Of `--diff`.

  void addTo(po::options_description &options);
  void addDiffTo(po::options_description &options);
  /// Narrows the selection to what `--diff` asks for.
  Error readDiff();
};

struct Inputs {
  /// The other members point into it.
  std::unique_ptr<store::Data> data;
  graph::Project project;
  suite::Tests tests;
  std::vector<std::string> folders;
  std::vector<justify::Justification> justifications;
  bool isNarrowed = false;
};

/// Says which folders it reads. Finding no data is an error.
Expected<Inputs> readInputs(const InputOptions &options);

/// Also excludes what is justified.
Coverage measure(const Inputs &inputs, const suite::Tests &tests,
                 const Criterion &criterion);

/// Measures coverage, and says what is damaged, lost or stale.
Expected<Coverage> measureAndNote(Inputs &inputs, const Criterion &criterion);

void noteFlaws(const graph::Project &project, const suite::Tests &tests,
               const Coverage &coverage);

/// Shows progress, and says how many proofs are left.
std::vector<prove::FalseProof> proveAndNote(const Inputs &inputs,
                                            prove::Settings settings,
                                            Coverage &coverage);

/// Only of the requirements that are `wanted`.
void proveSome(const Inputs &inputs, const prove::Settings &settings,
               const llvm::BitVector &wanted, Coverage &coverage);

/// Measures only the tests of some of the folders that were read, and of those
/// only the ones that `patterns` admit.
Expected<Measured> measureFolders(const Inputs &inputs,
                                  ArrayRef<std::string> folders,
                                  const Criterion &criterion,
                                  ArrayRef<std::string> patterns = {});

/// Fails if a test is stale. `what` names the thing that cannot go on.
Error refuseStale(const Coverage &coverage, StringRef what);

} // namespace covpath::tool
