// Runs tests, in programs that hold the functions under test.

#include "testgen/execute/Harness.h"

using namespace llvm;

namespace covpath::testgen {

Expected<Harness> Harness::start(const Programs &programs,
                                 ArrayRef<Subject> subjects) {
  COVPATH_ASSERT(subjects.size() == programs.main.code.targets.size(),
                 "the programs must be built for these subjects");
  Runner first = COVPATH_TRY(Runner::start(programs.main, programs.settings));
  Runner second = COVPATH_TRY(
      Runner::start(programs.main, programs.settings, /*isSecond=*/true));
  Harness harness(std::move(first), std::move(second));
  for (const Subject &subject : subjects)
    harness.signatures.push_back(subject.signature);
  if (programs.checked)
    harness.checker =
        COVPATH_TRY(Runner::start(*programs.checked, programs.settings));
  return harness;
}

void Harness::confirm(TestCase &test, uint64_t maxSteps) {
  run(test, {.isFresh = true, .maxSteps = maxSteps});
  if (!test.hasAnswered())
    return;
  RunOptions unlimited{.isFresh = true, .maxSteps = UINT64_MAX};
  TestCase checked = test, again = test;
  if (checker)
    checker->run(checked, signatures, unlimited);
  if (!checked.hasAnswered()) {
    test = std::move(checked);
    return;
  }
  second.run(again, signatures, unlimited);
  if (again.observed().kind == Observation::Fault) {
    test = std::move(again);
    test.observed().what =
        "it writes to a constant argument, or uses memory that was never set";
  } else if (!again.answersLike(test)) {
    test.observed() = {
        Observation::Unusable,
        "its answer differs from run to run. It may use memory that was never "
        "set, an address, the time, or the size of a result of strcmp"};
  } else {
    sourcesDiffer |= !checked.answersLike(test);
  }
}

uint64_t Harness::work() const {
  return runner.work() + second.work() + (checker ? checker->work() : 0);
}

} // namespace covpath::testgen
