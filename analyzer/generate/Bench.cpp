// The running programs in which inputs are tried, and then confirmed.

#include "generate/Bench.h"

using namespace llvm;
using covpath::harness::Outcome;
using covpath::harness::Runner;

namespace covpath::generate {

Expected<Bench> Bench::start(const Programs &programs) {
  Expected<Runner> first = Runner::start(programs.main, programs.settings);
  if (!first)
    return first.takeError();
  Expected<Runner> second =
      Runner::start(programs.main, programs.settings, /*isSecond=*/true);
  if (!second)
    return second.takeError();
  Bench bench(std::move(*first), std::move(*second));
  if (programs.checked)
    if (Error error = Runner::start(*programs.checked, programs.settings)
                          .moveInto(bench.checker))
      return error;
  return bench;
}

Outcome Bench::confirm(uint32_t entry, const signature::Signature &signature,
                       const signature::DataValue &input, uint64_t maxSteps) {
  Outcome outcome = runner.run(entry, signature, input,
                               {.isFresh = true, .maxSteps = maxSteps});
  if (outcome.kind != Outcome::Answered)
    return outcome;
  harness::Call call{.isFresh = true, .maxSteps = UINT64_MAX};
  Outcome checked =
      checker ? checker->run(entry, signature, input, call) : outcome;
  if (checked.kind != Outcome::Answered)
    return checked;
  Outcome again = second.run(entry, signature, input, call);
  if (again.kind == Outcome::Fault) {
    again.what =
        "it writes to a constant argument, or uses memory that was never set";
    return again;
  }
  if (again.kind != Outcome::Answered || again.answer != outcome.answer)
    return {
        Outcome::Unusable,
        "its answer differs from run to run. It may use memory that was never "
        "set, an address, the time, or the size of a result of strcmp"};
  sourcesDiffer |= checked.answer != outcome.answer;
  return outcome;
}

uint64_t Bench::work() const {
  return runner.work() + second.work() + (checker ? checker->work() : 0);
}

} // namespace covpath::generate
