// Runs inputs as their file will.

#include "generate/Rehearsal.h"

using namespace llvm;
using covpath::harness::Outcome;

namespace covpath::generate {
namespace {

/// Stops at the first that answers differently, and returns false.
bool runInTurn(Bench &bench, ArrayRef<Tracker> trackers,
               MutableArrayRef<Performance> performances, bool isEachApart,
               std::vector<BitVector> &covered) {
  covered.clear();
  for (const Tracker &tracker : trackers)
    covered.emplace_back(tracker.requirements.size());
  std::optional<uint32_t> last;
  for (Performance &one : performances) {
    if (one.outcome.kind != Outcome::Answered)
      continue;
    bool isFresh = !last || (isEachApart && last != one.entry);
    last = one.entry;
    Outcome outcome =
        bench.runner.run(one.entry, *one.signature, one.input,
                         {.isFresh = isFresh, .maxSteps = UINT64_MAX});
    if (outcome.kind != Outcome::Answered ||
        outcome.answer != one.outcome.answer) {
      one.outcome = {Outcome::Unusable,
                     "its answer depends on the calls before it, through a "
                     "global or static variable"};
      return false;
    }
    for (auto [tracker, bits] : zip(trackers, covered)) {
      BitVector own(bits.size());
      tracker.mark(bench.runner.visits(), own);
      bits |= own;
      if (tracker.entry == one.entry)
        one.covered = std::move(own);
    }
  }
  return true;
}

} // namespace

std::vector<BitVector> rehearse(Bench &bench, ArrayRef<Tracker> trackers,
                                MutableArrayRef<Performance> performances) {
  for (Performance &one : performances)
    one.outcome = bench.confirm(one.entry, *one.signature, one.input);
  std::vector<BitVector> covered;
  while (
      !runInTurn(bench, trackers, performances, /*isEachApart=*/true,
                 covered) ||
      !runInTurn(bench, trackers, performances, /*isEachApart=*/false, covered))
    ;
  return covered;
}

} // namespace covpath::generate
