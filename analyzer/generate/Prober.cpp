// Runs inputs of one function, and says which goals they meet.

#include "generate/Prober.h"

using namespace llvm;
using covpath::harness::Outcome;
using covpath::signature::DataValue;

namespace covpath::generate {

Probe Prober::measure(DataValue input, Outcome outcome) const {
  Plainness plainness = plainnessOf(signature.arguments, input);
  Probe probe{std::move(input), plainness, std::move(outcome),
              bench.runner.shared().reply.steps};
  probe.met = goals.metBy(bench.runner, plainness.look, probe.flips);
  if (!probe.hasAnswered() || plainness.look != Look::Plain ||
      !probe.outcome.answer.thrown.empty())
    return probe;
  size_t count = signature.parameters().size();
  for (size_t index = 0; index < count; ++index)
    if (const DataValue &after = probe.outcome.answer.after[index];
        !after.isZero() && after != probe.input[index])
      probe.met.set(goals.outputGoal(index));
  if (!probe.outcome.answer.result.isZero())
    probe.met.set(goals.outputGoal(count));
  probe.met &= goals.wanted;
  return probe;
}

Probe Prober::probe(DataValue input, bool isTracing) {
  Outcome outcome = bench.runner.run(goals.tracker.entry, signature, input,
                                     {hasMemory, isTracing, maxSteps});
  return measure(std::move(input), std::move(outcome));
}

Probe Prober::confirm(DataValue input) {
  Outcome outcome =
      bench.confirm(goals.tracker.entry, signature, input, maxSteps);
  return measure(std::move(input), std::move(outcome));
}

void Prober::flip(Probe &probe, const BitVector &asked) {
  for (size_t goal : probe.flips.set_bits()) {
    if (!asked[goal] && !asked[Goals::breaksOf(goal)])
      continue;
    Outcome outcome = bench.runner.run(
        goals.tracker.entry, signature, probe.input,
        {hasMemory, false, 4 * probe.steps + 500,
         goals.boundaryOf(goal).comparison, goals.relationOf(goal)});
    if (outcome.kind != Outcome::Answered)
      probe.met.set(Goals::breaksOf(goal));
    else if (outcome.answer != probe.outcome.answer)
      probe.met.set(goal);
  }
}

} // namespace covpath::generate
