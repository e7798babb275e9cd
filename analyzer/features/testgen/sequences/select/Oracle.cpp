// Turns a sequence into a test that can be trusted, or a fault into a finding.

#include "testgen/sequences/select/Oracle.h"

#include "testgen/sequences/search/Misuse.h"
#include "testgen/sequences/select/Shrink.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// The checked program counts blocks, of which there are more than nodes.
constexpr uint64_t checkedSteps = 50 * RunOptions::searchSteps;

bool hasAllFailed(const Sequence &sequence, const Outcome &outcome) {
  return all_of(zip(sequence, outcome.allocations), [](const auto &both) {
    return std::get<0>(both).failingAllocation <= std::get<1>(both);
  });
}

} // namespace

void Oracle::addKills(Test &test, const BitVector &mutants, bool needsAll) {
  if (mutants.none() ||
      !harness.mutated->run(test.calls, {.isExact = true}).passes(test.checks))
    return;
  uint64_t steps = harness.mutated->steps();
  std::vector<uint32_t> infected = harness.mutated->infected().vec();
  std::erase_if(infected, [&](uint32_t mutant) { return !mutants[mutant]; });
  if (needsAll && infected.size() != mutants.count())
    return;
  std::ranges::sort(infected);
  for (uint32_t mutant : infected) {
    if (harness.kills(test, mutant, steps))
      test.goals.push_back(Goal::of(Goal::Kill, mutant));
    else if (needsAll)
      return;
  }
}

std::optional<Test> Oracle::evaluate(const Sequence &sequence,
                                     const BitVector &mutants, bool needsAll) {
  Outcome outcome = harness.main.run(sequence, {.isTracing = true});
  std::optional<Test> test = harness.withFreeing(sequence, outcome);
  if (!test || !hasAllFailed(sequence, outcome))
    return std::nullopt;
  test->checks = std::move(outcome.checks);
  test->goals = goals.metBy(harness.main, test->calls);
  addKills(*test, mutants, needsAll);
  return test;
}

/// Tries the calls that need no value, such as `set_allocator(NULL)`.
Sequence Oracle::withGlobalsReset(Sequence sequence) {
  if (harness.main.run(sequence).changedGlobals == 0)
    return sequence;
  for (auto [id, operation] : enumerate(harness.interface.operations)) {
    if (!operation.isAvailable || operation.role != Operation::Public ||
        operation.result.form > Type::Number)
      continue;
    Call call{static_cast<uint32_t>(id)};
    for (const Parameter &parameter : operation.parameters)
      if (parameter.mayBeNull || (parameter.type.form == Type::Number &&
                                  parameter.type.scalar.kind != Scalar::Enum))
        call.arguments.push_back(
            {parameter.mayBeNull ? Argument::Null : Argument::Value});
    if (call.arguments.size() != operation.parameters.size())
      continue;
    sequence.push_back(call);
    if (Outcome outcome = harness.main.run(sequence);
        outcome.kind == Outcome::Clean && outcome.changedGlobals == 0)
      break;
    sequence.pop_back();
  }
  return sequence;
}

Oracle::Verdict Oracle::confirmTest(const Sequence &sequence) {
  std::optional<Test> test = evaluate(sequence, {});
  if (!test)
    return {};
  Outcome first = harness.main.run(
      test->calls, {.isFresh = true, .isTracing = true, .isExact = true});
  test->checks = first.checks;
  test->goals = goals.metBy(harness.main, test->calls);
  // What the C library allocates on first use is no leak, so a second run
  // tells.
  for (bool isFresh : {true, false}) {
    Outcome again = harness.checked->run(
        test->calls,
        {.isFresh = isFresh, .isExact = true, .maxSteps = checkedSteps});
    if (again.kind == Outcome::Faults) {
      again.fault.calls = sequence;
      return {{}, again.fault};
    }
    std::erase_if(test->checks, [&](const Check &check) {
      return !check.isVital() && !is_contained(again.checks, check);
    });
    if (!first.passes(test->checks) || !again.passes(test->checks) ||
        !hasAllFailed(test->calls, again) ||
        (!isFresh && again.kind != Outcome::Clean))
      return {};
  }
  return {std::move(*test)};
}

Oracle::Verdict Oracle::polish(Sequence sequence, const GoalList &own,
                               const Polishing &how) {
  BitVector victims(how.mutants.size());
  GoalList others;
  for (uint32_t goal : own)
    if (Goal::kindOf(goal) == Goal::Kill)
      victims.set(Goal::which(goal));
    else
      others.push_back(goal);
  size_t tried = 0;
  auto holds = [&](const Sequence &candidate) {
    ++tried;
    std::optional<Test> test = evaluate(candidate, {});
    if (!test || !std::ranges::includes(test->goals, others))
      return false;
    addKills(*test, victims, /*needsAll=*/true);
    return std::ranges::includes(test->goals, own);
  };
  sequence = shrink(harness.interface, std::move(sequence), how.tries, holds);
  // A test for mutants has kept the observers that kill them, and no others.
  bool isRough = tried >= how.tries;
  uint32_t lastNeeded = sequence.size() - 1;
  Verdict verdict;
  if (victims.none())
    if (Sequence observed = how.observers.observed(harness, sequence);
        observed != sequence && holds(observed))
      verdict = confirmTest(withGlobalsReset(std::move(observed)));
  // The fault may lie in an observer alone.
  if (verdict.test.calls.empty()) {
    Verdict bare = confirmTest(withGlobalsReset(std::move(sequence)));
    verdict.test = std::move(bare.test);
    if (!bare.fault.calls.empty())
      verdict.fault = std::move(bare.fault);
  }
  verdict.test.isRough = isRough;
  if (victims.none())
    verdict.test.decisiveCall = lastNeeded;
  if (!verdict.test.calls.empty())
    addKills(verdict.test, how.mutants, /*needsAll=*/false);
  return verdict;
}

std::optional<Fault> Oracle::confirm(Fault fault, size_t tries) {
  const Interface &interface = harness.interface;
  Runner *runner = &harness.main;
  Outcome latest;
  auto shows = [&](const Sequence &sequence, RunOptions options) {
    options.maxSteps =
        runner == &harness.main ? options.maxSteps : checkedSteps;
    latest = runner->run(sequence, options);
    if (latest.kind != Outcome::Leaks)
      return !latest.hasFinished() && causeOf(latest.fault) == causeOf(fault);
    Sequence plain = sequence;
    plain.back().failingAllocation = 0;
    return fault.what == leakText(interface.operations[plain.back().id()]) &&
           runner->run(plain).kind == Outcome::Clean;
  };
  if (!shows(fault.calls, {}))
    runner = &*harness.checked;
  fault.calls =
      shrink(interface, fault.calls, tries, [&](const Sequence &sequence) {
        return shows(sequence, {}) && latest.skipped.none();
      });
  // What was cut off for its length may yet end.
  bool isLong =
      shows(fault.calls, {.isFresh = true}) && latest.kind == Outcome::TooLong;
  if (isLong ? runner->run(fault.calls, {.maxSteps = UINT64_MAX}).kind !=
                   Outcome::TooLong
             : !shows(fault.calls, {.isFresh = true}))
    return std::nullopt;
  fault.misuse = misuseIn(interface, fault.calls, fault.what);
  fault.isBlocked = latest.kind == Outcome::Blocked;
  copy_if(latest.checks, std::back_inserter(fault.throws),
          [](const Check &check) { return check.kind == wire::Note::Threw; });
  latest.kind = Outcome::Clean;
  latest.skipped.reset();
  if (std::optional<Test> test = harness.withFreeing(fault.calls, latest))
    fault.calls = test->calls;
  return fault;
}

} // namespace covpath::testgen::sequences
