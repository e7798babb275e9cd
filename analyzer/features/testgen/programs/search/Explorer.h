// Looks for legal inputs of a whole program that do something new.

#pragma once

#include "testgen/data/Budget.h"
#include "testgen/programs/execute/Harness.h"
#include "testgen/programs/search/Shaper.h"
#include "testgen/search/FeatureCorpus.h"

#include "llvm/ADT/DenseSet.h"

#include <variant>

namespace covpath::testgen::programs {

/// An input within the limits on which the program fails.
struct Fault : Finding {
  Input input;

  static void fields(auto &self, auto &io) {
    Finding::fields(self, io);
    io(self.input);
  }
};

struct Corpus : FeatureCorpus<Specimen> {
  /// Keeps the shortest input for each place.
  void addFault(const Fault &fault);
  std::map<std::pair<std::string, uint32_t>, Fault> faults;

  std::vector<const Specimen *> all() const {
    return specimens(
        {Feature::Path, Feature::Repeated, Feature::Kill, Feature::Class});
  }
};

/// What a search has so far. A worker changes only its own copy.
struct Exploration {
  Form form; ///< Unused if the program takes any input.
  Corpus corpus;
  /// Where it starts: the examples, even those that are no tests.
  std::vector<Specimen> seeds;
  std::vector<Specimen> examples; ///< Those that are legal.
};

class Explorer {
public:
  Explorer(Harness &harness, Exploration &state, uint64_t seed);

  /// Does so much more work. Returns false if the clock has ended it first.
  Expected<bool> explore(Budget budget);
  uint64_t work() const { return harness.work() + ownWork; }

  /// Takes an input as it is. It gives a finding if that is not legal.
  using Verdict = std::variant<Specimen, Finding>;
  Expected<Verdict> offer(const Input &input, Origin origin);

  /// Renders and runs the tokens. It adds or drops some until the program reads
  /// just those, and gives nothing if they then break a limit or the run fails.
  std::optional<Specimen> runWhole(Tokens tokens, bool isTracing = false);
  /// A change of something in the corpus, which has just run in that way.
  std::optional<Specimen> runNext(bool isTracing = false);
  /// A change of `from` that keeps the limits, with its classes. It has just
  /// run, with tracing.
  std::optional<Specimen> runVariant(const Specimen &from);
  /// A legal input whose values are all new, if this try finds one.
  Expected<std::optional<Specimen>> drawSample();
  /// Adds what has just run to the corpus, if it is new there and legal.
  Error consider(Specimen specimen);

  Harness &harness;
  Exploration &state;
  Random random;
  Shaper shaper;

private:
  const Specimen &pickParent();
  std::optional<Specimen> runChanged(const Specimen &parent, bool isTracing);
  std::optional<Specimen> runAsItIs(const Input &input, bool isTracing);
  void noteFault(const Finding &fault, const Input &input);
  void findFeatures(Specimen &specimen);
  void hunt(Specimen &specimen);

  const Builds &builds;
  Form &form;
  Corpus &corpus;
  std::shared_ptr<const Specimen> parent;
  std::vector<wire::OperandPair> operands; ///< Of `parent`.
  llvm::DenseSet<uint64_t> tried;
  /// How often each feature has come with an input that is not legal.
  llvm::DenseMap<uint32_t, uint32_t> rejections;
  std::vector<uint32_t> survivals; ///< Of each mutant.
  size_t maxSize = 0;
  uint64_t ownWork = 0;
};

} // namespace covpath::testgen::programs
