// Runs inputs of one function, and says which goals they meet.

#ifndef COVPATH_GENERATE_PROBER_H
#define COVPATH_GENERATE_PROBER_H

#include "generate/Bench.h"
#include "generate/Goals.h"

namespace covpath::generate {

struct Probe {
  signature::DataValue input;
  Plainness plainness;
  harness::Outcome outcome;
  uint64_t steps = 0;
  llvm::BitVector met;   ///< Even if it has not answered.
  llvm::BitVector flips; ///< As for `Goals::metBy`.

  bool hasAnswered() const {
    return outcome.kind == harness::Outcome::Answered;
  }
};

class Prober {
public:
  Prober(Bench &bench, const Goals &goals, signature::Signature signature)
      : bench(bench), goals(goals), signature(std::move(signature)) {}

  /// The quick way, in a worker that has run other inputs.
  Probe probe(signature::DataValue input, bool isTracing = false);
  /// The sure way, as in `Bench::confirm`.
  Probe confirm(signature::DataValue input);
  /// Tries those of its flips that could meet one of `asked`.
  void flip(Probe &probe, const llvm::BitVector &asked);

  Bench &bench;
  const Goals &goals;
  signature::Signature signature;
  uint64_t maxSteps = harness::Call::searchSteps;
  /// The function remembers earlier calls, so each needs a worker of its own.
  bool hasMemory = false;

private:
  Probe measure(signature::DataValue input, harness::Outcome outcome) const;
};

} // namespace covpath::generate

#endif
