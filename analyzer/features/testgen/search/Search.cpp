// Looks for tests that meet a function's goals. It asks the sources of inputs
// in turn, runs what they propose, and keeps what meets a goal or does
// something new.

#include "testgen/search/Search.h"

#include "support/Clock.h"
#include "testgen/data/Json.h"
#include "testgen/data/Literals.h"
#include "testgen/search/Callers.h"
#include "testgen/search/Novelty.h"

#include <fmt/ranges.h>

using namespace llvm;

namespace covpath::testgen {
namespace {

/// The work after which a search without progress ends: if only boundaries are
/// left, and if the rest has been reached by inputs that fail.
constexpr uint64_t boundaryPatience = 120'000, failurePatience = 400'000;
constexpr unsigned maxFlips = 600, flipsOnceBroken = 12;
constexpr size_t maxTests = 300, maxFailures = 12, maxOfOneKind = 3;

std::vector<std::pair<uint64_t, uint64_t>> operandsIn(const Runner &runner) {
  std::vector<std::pair<uint64_t, uint64_t>> operands;
  for (uint32_t id : runner.compared())
    if (const auto &seen = runner.shared().comparisons[id];
        seen.left != seen.right &&
        runner.code().comparisons[id]->getOperand(0)->getType()->isIntegerTy())
      operands.emplace_back(seen.left, seen.right);
  return operands;
}

class Search : SearchState {
public:
  Search(Evaluator &evaluator, uint64_t randomSeed, Budget budget)
      : SearchState{evaluator, budget,
                    Mutator(
                        evaluator.signature,
                        Dictionary(*evaluator.harness.runner.code()
                                        .targets[evaluator.goals.tracker.entry]
                                        .thunk),
                        randomSeed),
                    DebugLog(evaluator.goals.tracker.function.symbol,
                             "search.log"),
                    BitVector(evaluator.goals.size(), true)},
        goals(evaluator.goals), reachedByFailure(goals.size()),
        flipCounts(goals.size()), leastCosts(goals.size(), UINT64_MAX) {}

  SearchResult run(ArrayRef<MakeSource> makers, Consult consult,
                   ArrayRef<TestCase> starts) {
    for (size_t goal = 0; goal < goals.size() && log; ++goal)
      log.line("goal {}: {}{}", goal, goals[goal].topic, goals[goal].detail);
    for (MakeSource make : makers)
      sources.push_back(make(*this));
    for (const TestCase &test : starts)
      consider(test.with(test.input()), "seeds");
    runSources();
    if (consult)
      runWithModel(consult);
    log.line("{} after {} inputs and {} units of work, with the goals {} open",
             std::array{"settled", "out of budget",
                        "out of time"}[static_cast<size_t>(result.stop)],
             tried.size(), work(), to_vector(open.set_bits()));
    return std::move(result);
  }

private:
  void runSources() {
    auto takesRound = [&](const std::unique_ptr<InputSource> &source) {
      return source->propose([&](const TestCase &test) {
        if (isPassable(evaluator.signature, test.input()))
          consider(test, source->name());
        else
          consider(
              test.with(nearestPassable(evaluator.signature, test.input())),
              source->name());
      });
    };
    while (any_of(sources, takesRound) && !isOver())
      ;
  }

  /// Of the function's requirements that were open.
  BitVector coveredSoFar() const {
    BitVector covered(goals.tracker.requirements.size());
    for (size_t goal = 0; goal < goals.size(); ++goal)
      if (goals[goal].requirement && !open[goal])
        covered.set(goals[goal].requirement -
                    goals.tracker.requirements.data());
    return covered;
  }

  /// A legal input is kept even if it adds nothing, since it reads better than
  /// the search's own.
  void offer(const json::Value &reply, BitVector &byModel) {
    ++result.tally.inputs;
    std::optional<DataValue> input = argumentsFrom(evaluator.signature, reply);
    if (!input) {
      ++result.tally.illegal;
      return;
    }
    TestCase proposal = TestCase::ofCall(goals.tracker.entry, *input);
    proposal.origin = "model";
    consider(proposal, proposal.origin);
    Evaluation test = evaluator.confirm(proposal);
    if (!test.hasAnswered()) {
      ++result.tally.illegal;
      return;
    }
    for (size_t goal : test.met.set_bits())
      byModel[goal] = goals[goal].requirement != nullptr;
    result.tests.push_back(test);
  }

  /// After each reply, the search goes on for a third of its first budget.
  void runWithModel(Consult consult) {
    result.tally.searchAlone = coveredSoFar().count();
    BitVector byModel(goals.size());
    uint64_t more = budget.work / 3;
    for (bool isFirst : {true, false}) {
      if (!isFirst && !hasOpenRequirement())
        break;
      BitVector covered = coveredSoFar();
      json::Array replies = consult(isFirst ? nullptr : &covered, result.tests);
      for (const json::Value &reply : replies)
        offer(reply, byModel);
      if (replies.empty() || !hasOpenRequirement())
        continue;
      lastProgress = work();
      budget = {work() + more, after(2e-6 * static_cast<double>(more))};
      result.stop = StopReason::Settled;
      runSources();
    }
    if (!hasOpenRequirement() && result.stop == StopReason::BudgetSpent)
      result.stop = StopReason::Settled;
    result.tally.modelAlone = byModel.count();
    result.tally.both = coveredSoFar().count();
  }

  bool isOver() {
    BitVector unreached = open;
    unreached.reset(reachedByFailure);
    uint64_t patience =
        hasOpenRequirement() ? failurePatience : boundaryPatience;
    if (goals.hasRequirement(unreached))
      patience = budget.work / 2;
    if (open.none() || work() - lastProgress > patience ||
        evaluator.signature.parameters.empty())
      return true;
    if (work() > budget.work && hasOpenRequirement())
      result.stop = StopReason::BudgetSpent;
    else if (budget.isLate())
      result.stop = StopReason::Late;
    return work() > budget.work || result.stop != StopReason::Settled;
  }

  void noteFailure(Evaluation test) {
    std::vector<Evaluation> &failures = result.failures;
    if (test.observed().kind != Observation::Illegal)
      reachedByFailure |= test.met;
    auto known = find_if(failures, [&](const Evaluation &other) {
      return failAlike(test.observed(), other.observed());
    });
    size_t same = count_if(failures, [&](const Evaluation &other) {
      return other.observed().what == test.observed().what;
    });
    if (known == failures.end() && same < maxOfOneKind &&
        failures.size() < maxFailures)
      failures.push_back(std::move(test));
    else if (known != failures.end() &&
             test.complexity.cost < known->complexity.cost)
      *known = std::move(test);
  }

  /// A function may simply need more steps than most.
  void allowMoreSteps(Evaluation &test) {
    if (test.observed().kind != Observation::TooLong || !result.tests.empty() ||
        std::exchange(hasAllowedMore, true))
      return;
    uint64_t usual = std::exchange(evaluator.maxSteps, UINT64_MAX);
    test = evaluator.evaluate(test);
    evaluator.maxSteps = test.hasAnswered() ? 2 * test.blocksRun : usual;
  }

  /// The flips that are still worth a run.
  BitVector flipsToTry(const Evaluation &test) {
    BitVector asked = test.reached;
    asked &= open;
    for (size_t goal : asked.set_bits()) {
      nearMisses[goal] = test.with(test.input());
      if (++flipCounts[goal] >=
          (open[*goals[goal].fallback] ? maxFlips : flipsOnceBroken)) {
        log.line("giving up goal {} after {} flips", goal, flipCounts[goal]);
        close(goal);
      }
    }
    return asked;
  }

  void close(size_t goal) {
    open.reset(goal);
    nearMisses.erase(goal);
    if (std::optional<size_t> weaker = goals[goal].fallback)
      open.reset(*weaker);
  }

  /// Keeps a test that meets an open goal, or meets one far more simply.
  /// Returns whether it met an open one.
  bool credit(Evaluation &test) {
    evaluator.tryFlips(test, flipsToTry(test));
    bool isSimpler = any_of(test.met.set_bits(), [&](size_t goal) {
      return test.complexity.cost < leastCosts[goal] - leastCosts[goal] / 3;
    });
    if (!test.met.anyCommon(open) &&
        !(isSimpler && result.tests.size() < maxTests))
      return false;
    Evaluation sure = evaluator.confirm(test);
    if (!sure.hasAnswered()) {
      log.line("not confirmed: {}", sure.observed().what);
      noteFailure(std::move(sure));
      return false;
    }
    evaluator.hasMemory |=
        !sure.answersLike(test) || sure.blocksRun != test.blocksRun;
    evaluator.tryFlips(sure, test.met);
    bool isProgress = sure.met.anyCommon(open);
    for (size_t goal : sure.met.set_bits()) {
      leastCosts[goal] = std::min(leastCosts[goal], sure.complexity.cost);
      close(goal);
    }
    result.tests.push_back(sure);
    return isProgress;
  }

  void consider(const TestCase &proposal, StringRef origin) {
    ownWork += 3;
    if (!tried.insert(hashOf(proposal)).second)
      return;
    Evaluation test = evaluator.evaluate(proposal);
    test.origin = origin;
    allowMoreSteps(test);
    bool hasAnswered = test.hasAnswered();
    const Runner &runner = evaluator.harness.runner;
    bool ranAnew = (hasAnswered ? novelty : failureNovelty).note(runner);
    if (const Focus *focus = goals.tracker.focus; focus && hasAnswered)
      for (uint32_t feature :
           focus->featuresOf(runner.visits(), goals.tracker.entry))
        ranAnew |= focusFeatures.insert(feature).second;
    auto operands =
        ranAnew ? operandsIn(runner) : decltype(operandsIn(runner))();
    bool isProgress =
        evaluator.watch ? evaluator.watch(test) : hasAnswered && credit(test);
    if (isProgress || (ranAnew && hasAnswered && hasOpenRequirement()))
      lastProgress = work();
    if (isProgress || ranAnew) {
      (hasAnswered ? passing : failing).push_back(proposal);
      if (log)
        log.line("{}: kept {}, which {}", origin,
                 callText(evaluator.signature, test.input()),
                 hasAnswered ? fmt::format("meets the goals {}",
                                           to_vector(test.met.set_bits()))
                             : "fails: " + test.observed().what);
    }
    if (!hasAnswered)
      noteFailure(std::move(test));
    for (const std::unique_ptr<InputSource> &listener : sources)
      listener->learn({proposal, hasAnswered, isProgress || ranAnew, operands});
  }

  const Goals &goals;
  std::vector<std::unique_ptr<InputSource>> sources;
  uint64_t lastProgress = 0;
  Novelty novelty, failureNovelty;
  DenseSet<uint32_t> focusFeatures;
  BitVector reachedByFailure;
  std::vector<unsigned> flipCounts;
  std::vector<uint64_t> leastCosts;
  bool hasAllowedMore = false;
  SearchResult result;
};

} // namespace

bool failAlike(const Observation &a, const Observation &b) {
  // A loop can be stopped at any of its lines.
  return a.kind == b.kind && (a.kind == Observation::TooLong ||
                              (a.file == b.file && a.line == b.line));
}

SearchResult search(Evaluator &evaluator, uint64_t randomSeed, Budget budget,
                    ArrayRef<MakeSource> sources, Consult consult,
                    ArrayRef<TestCase> starts) {
  return Search(evaluator, randomSeed, budget).run(sources, consult, starts);
}

} // namespace covpath::testgen
